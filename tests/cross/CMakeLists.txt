# Tests an installation for another platform, under its emulator. `.ci/cross` runs this.
cmake_minimum_required(VERSION 3.21)
project(yinzi_cross_tests C)
enable_testing()

set(YINZI_NATIVE "" CACHE FILEPATH "This machine's yinzi command, whose answers are the right ones")
find_package(yinzi REQUIRED)
find_package(Threads REQUIRED)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../..)
cmake_path(SET prefix NORMALIZE ${yinzi_DIR}/../../..)
set(command ${prefix}bin/yinzi${CMAKE_EXECUTABLE_SUFFIX})

set(CMAKE_C_STANDARD 11)
add_compile_options(-Wall -Wextra -Werror)
if(WIN32)
  # Wine's drive for the machine's own files.
  set(drive Z:)
  set(library ${prefix}bin/yinzi.dll)
  # The tests' own threads library must not be one more DLL to find.
  add_link_options(-static)
else()
  set(library ${prefix}lib/libyinzi.so.0)
endif()
add_compile_definitions(YINZI_FIXTURES="${drive}${root}tests/fixtures")

function(test_program name source)
  cmake_parse_arguments(PARSE_ARGV 2 test "" "" "LINKS;ARGUMENTS")
  add_executable(${name} ${source})
  target_include_directories(${name} PRIVATE ${prefix}include ${root}tests/c)
  target_link_libraries(${name} PRIVATE ${test_LINKS})
  add_test(NAME ${name} COMMAND ${name} ${test_ARGUMENTS})
endfunction()

file(GLOB sources CONFIGURE_DEPENDS ${root}tests/c/*.c)
list(FILTER sources EXCLUDE REGEX "/reload\\.c$")
foreach(source ${sources})
  cmake_path(GET source STEM name)
  test_program(c.${name} ${source} LINKS yinzi::yinzi Threads::Threads)
endforeach()
test_program(c.reload ${root}tests/c/reload.c LINKS ${CMAKE_DL_LIBS} ARGUMENTS ${drive}${library})
test_program(static_library convert.c LINKS yinzi::static)
test_program(shared_library convert.c LINKS yinzi::yinzi)
if(WIN32)
  test_program(console console.c ARGUMENTS ${drive}${command})
endif()

add_test(NAME linkage COMMAND ${PROJECT_SOURCE_DIR}/linkage ${CMAKE_OBJDUMP} ${CMAKE_NM}
  ${prefix}include/yinzi.h ${library} ${command})

function(test_command name group)
  add_test(NAME ${name} COMMAND python3 -B ${PROJECT_SOURCE_DIR}/command.py ${group} ${YINZI_NATIVE}
    ${CMAKE_CROSSCOMPILING_EMULATOR} ${ARGN} ${command})
endfunction()
test_command(command.Answers Answers)
test_command(command.Files Files)
test_command(command.Reranker Reranker)
if(NOT WIN32)
  # qemu's default processor has the dot product, and this one does not.
  test_command(command.Reranker.portable_kernel Reranker -cpu cortex-a53)
endif()
