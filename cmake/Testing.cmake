# The functions that tests/CMakeLists.txt is written in.

# Makes a test that ctest lists as skipped, or that fails under YINZI_REQUIRE_ALL_TESTS.
function(yinzi_skip name tool)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "needs ${tool}")
  if(YINZI_REQUIRE_ALL_TESTS)
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION needs)
  else()
    message(STATUS "Skipping the test ${name}: it needs ${tool}")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION needs)
  endif()
endfunction()

# yinzi_test(NAME [NEEDS VARIABLE...] [PRINTS REGEX] COMMAND ...)
# The command runs in an empty folder. It is skipped unless each variable is set.
function(yinzi_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" PRINTS "NEEDS;COMMAND")
  foreach(tool ${test_NEEDS})
    if(NOT ${tool})
      yinzi_skip(${name} ${tool})
      return()
    endif()
  endforeach()
  if(NOT test_PRINTS)
    set(test_PRINTS -)
  endif()
  add_test(NAME ${name}
    COMMAND sh ${PROJECT_SOURCE_DIR}/tests/in-empty-folder ${test_PRINTS} ${test_COMMAND})
endfunction()

# Builds `sources` against the shared library, and sets `program` to the result's path.
# Without a C++ compiler, a C++ program is left out.
function(yinzi_program name)
  set(program "" PARENT_SCOPE)
  if(ARGN MATCHES "\\.cpp" AND NOT CMAKE_CXX_COMPILER)
    return()
  endif()
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE yinzi::yinzi Threads::Threads m)
  set(program $<TARGET_FILE:${name}> PARENT_SCOPE)
endfunction()

# Sets `variable` to whether the command succeeds.
function(yinzi_probe variable)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  string(COMPARE EQUAL "${status}" 0 works)
  set(${variable} ${works} PARENT_SCOPE)
endfunction()

# Writes each `language` block of a Markdown page to a file, and sets `samples` to their paths.
function(yinzi_extract_samples page language extension)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
  cmake_path(GET page STEM stem)
  file(READ ${page} rest)
  set(files "")
  while(rest MATCHES "\n```${language}\n(.*)")
    set(rest "${CMAKE_MATCH_1}")
    string(FIND "${rest}" "```" end)
    string(SUBSTRING "${rest}" 0 ${end} code)
    list(LENGTH files count)
    set(file ${CMAKE_CURRENT_BINARY_DIR}/samples/${stem}-${count}.${extension})
    file(WRITE ${file}.new "${code}")
    file(COPY_FILE ${file}.new ${file} ONLY_IF_DIFFERENT)
    list(APPEND files ${file})
  endwhile()
  set(samples ${files} PARENT_SCOPE)
endfunction()
