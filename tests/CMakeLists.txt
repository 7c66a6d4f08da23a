# Everything that uses the built library from outside Rust. Cargo runs the Rust tests.

include(CheckLanguage)
include(${PROJECT_SOURCE_DIR}/cmake/Testing.cmake)
set(root ${PROJECT_SOURCE_DIR})
set(library ${library_folder}/${shared_name})

check_language(CXX)
if(CMAKE_CXX_COMPILER)
  enable_language(CXX)
  find_package(Fcitx5Core QUIET)
  find_package(Fcitx5ModuleTestFrontend QUIET)
endif()
find_package(Threads REQUIRED)
find_program(IBUS_DAEMON ibus-daemon)
find_program(LUAJIT luajit)
find_program(NPM npm)
find_program(PKG_CONFIG pkg-config)
find_program(PYTHON python3)
find_program(READELF readelf)
find_program(VALGRIND valgrind)
find_path(SQLITE sqlite3.h)
yinzi_probe(PYTHON_VENV ${PYTHON} -c "import ensurepip, venv")

set(CMAKE_C_STANDARD 11)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
add_compile_options(-g -Wall -Wextra)
if(YINZI_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
add_compile_definitions(YINZI_FIXTURES="${root}/tests/fixtures")

function(test_with_valgrind_too name)
  yinzi_test(${name} NEEDS program COMMAND ${program} ${ARGN})
  yinzi_test(${name}.valgrind NEEDS program VALGRIND COMMAND ${VALGRIND} --quiet --error-exitcode=1
    --leak-check=full --show-leak-kinds=definite,indirect --errors-for-leak-kinds=definite,indirect
    ${program} ${ARGN})
endfunction()

# C and C++

file(GLOB sources CONFIGURE_DEPENDS c/*.c cpp/*.cpp)
list(FILTER sources EXCLUDE REGEX "/reload\\.c$")
foreach(source ${sources})
  string(REGEX REPLACE ".*/(.+)/(.+)\\..+" "\\1.\\2" name ${source})
  yinzi_program(${name} ${source})
  test_with_valgrind_too(${name})
endforeach()

add_executable(c.reload c/reload.c)
target_include_directories(c.reload PRIVATE ${root}/include)
target_link_libraries(c.reload PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(c.reload yinzi_cargo)
yinzi_test(c.reload COMMAND $<TARGET_FILE:c.reload> ${library})

file(GLOB inputs CONFIGURE_DEPENDS ${root}/fuzz/seeds/api/* ${root}/fuzz/regressions/api/*)
yinzi_program(fuzz.api ${root}/fuzz/src/api.c ${root}/fuzz/src/replay_api.c)
test_with_valgrind_too(fuzz.api ${inputs})

yinzi_test(abi.released COMMAND ${root}/scripts/abi check)
yinzi_test(abi.notices_breaks COMMAND ${root}/tests/abi/notices-breaks)

# The examples

file(GLOB sources CONFIGURE_DEPENDS ${root}/examples/c/*.c ${root}/examples/cpp/*.cpp)
foreach(source ${sources})
  string(REGEX REPLACE ".*/(.+)/(.+)\\..+" "example.\\1.\\2" name ${source})
  yinzi_program(${name} ${source})
  yinzi_test(${name} NEEDS program PRINTS "你好世界|我们喜欢电影" COMMAND ${program})
endforeach()

yinzi_test(example.lua NEEDS LUAJIT PRINTS "^committed: 你好世界"
  COMMAND ${LUAJIT} ${root}/examples/lua/typing.lua ${library})
yinzi_test(example.node NEEDS NPM PRINTS "^committed: 你好世界"
  COMMAND sh -c "cp \"$0\"/*.*js* . && npm install --silent && node typing.mjs \"$1\""
    ${root}/examples/node ${library})

# Python, from a wheel in a clean environment

set(venv ${CMAKE_CURRENT_BINARY_DIR}/venv)
yinzi_test(python.wheel NEEDS PYTHON_VENV
  COMMAND ${root}/tests/packaging/wheel ${PYTHON} ${library} ${venv})
set_tests_properties(python.wheel PROPERTIES FIXTURES_SETUP wheel)
function(test_python name)
  yinzi_test(${name} NEEDS PYTHON_VENV COMMAND ${venv}/bin/python -I -B -W error ${ARGN})
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED wheel)
endfunction()
test_python(python.package ${root}/python/tests/test_yinzi.py)

# The manual's samples

file(GLOB pages CONFIGURE_DEPENDS ${root}/*.md ${root}/docs/*.md ${root}/python/*.md)
foreach(page ${pages})
  foreach(language c cpp python)
    string(REPLACE python py extension ${language})
    yinzi_extract_samples(${page} ${language} ${extension})
    foreach(sample ${samples})
      cmake_path(GET sample FILENAME name)
      if(language STREQUAL python)
        test_python(docs.${name} ${sample})
      else()
        yinzi_program(docs.${name} ${sample})
        yinzi_test(docs.${name} NEEDS program COMMAND ${program})
      endif()
    endforeach()
  endforeach()
endforeach()

# fcitx5

if(Fcitx5Core_FOUND AND Fcitx5ModuleTestFrontend_FOUND)
  if(NOT YINZI_FCITX5)
    add_subdirectory(${root}/fcitx5 ${PROJECT_BINARY_DIR}/fcitx5 EXCLUDE_FROM_ALL)
  endif()
  add_executable(fcitx5.typing ${root}/fcitx5/tests/typing.cpp)
  set_target_properties(fcitx5.typing PROPERTIES
    CXX_STANDARD $CACHE{YINZI_FCITX5_CXX_STANDARD} NO_SYSTEM_FROM_IMPORTED OFF)
  target_link_libraries(fcitx5.typing PRIVATE Fcitx5::Core Fcitx5::Module::TestFrontend)
  add_dependencies(fcitx5.typing fcitx5-yinzi)
  yinzi_test(fcitx5.typing PRINTS "^all passed"
    COMMAND $<TARGET_FILE:fcitx5.typing> ${PROJECT_BINARY_DIR}/fcitx5)
else()
  yinzi_skip(fcitx5.typing "fcitx5's development files")
endif()

# IBus

# The system's Python, for which IBus installs its bindings.
set(ibus_python /usr/bin/python3)
yinzi_probe(IBUS_BINDINGS ${ibus_python} -c "import gi.repository.IBus")
if(NOT CMAKE_CROSSCOMPILING)
  yinzi_probe(IBUS_HEADERS ${PKG_CONFIG} --atleast-version=1.5.27 ibus-1.0)
endif()
if(CMAKE_CXX_COMPILER AND IBUS_HEADERS AND NOT YINZI_IBUS)
  add_subdirectory(${root}/ibus ${PROJECT_BINARY_DIR}/ibus EXCLUDE_FROM_ALL)
  add_custom_target(ibus.typing ALL DEPENDS ibus-engine-yinzi)
endif()
yinzi_test(ibus.typing NEEDS CMAKE_CXX_COMPILER IBUS_HEADERS IBUS_DAEMON IBUS_BINDINGS
  COMMAND ${ibus_python} -B ${root}/ibus/tests/test_engine.py ${PROJECT_BINARY_DIR}/ibus
    ${program_folder}/${cli_name})

# Installing and linking

# Not as CC, which would make Cargo compile again.
set(packaging ${CMAKE_COMMAND} -E env CMAKE=${CMAKE_COMMAND} COMPILER=${CMAKE_C_COMPILER}
  CMAKE_GENERATOR=${CMAKE_GENERATOR} ${root}/tests/packaging)
yinzi_test(packaging.install NEEDS YINZI_INSTALL COMMAND ${packaging}/install ${PROJECT_BINARY_DIR})
yinzi_test(packaging.pkg_config NEEDS YINZI_INSTALL PKG_CONFIG
  COMMAND ${packaging}/pkg-config ${PROJECT_BINARY_DIR})
yinzi_test(packaging.own_sqlite NEEDS YINZI_INSTALL PKG_CONFIG SQLITE
  COMMAND ${packaging}/own-sqlite ${PROJECT_BINARY_DIR})
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  yinzi_test(packaging.dependencies NEEDS YINZI_INSTALL PKG_CONFIG READELF
    COMMAND ${packaging}/dependencies ${PROJECT_BINARY_DIR})
endif()
yinzi_test(packaging.subdirectory COMMAND ${packaging}/subdirectory
  -DYINZI_CARGO_PROFILE=${YINZI_CARGO_PROFILE} -DYINZI_CARGO_TARGET_DIR=${YINZI_CARGO_TARGET_DIR}
  -DYINZI_CARGO_FLAGS=${YINZI_CARGO_FLAGS})
yinzi_test(packaging.slim COMMAND ${packaging}/slim ${CMAKE_CURRENT_BINARY_DIR}/slim)
find_file(SMALL_MODEL small.yinzi PATHS ${root}/model NO_DEFAULT_PATH NO_CACHE)
yinzi_test(packaging.small_model NEEDS SMALL_MODEL
  COMMAND ${packaging}/small-model ${CMAKE_CURRENT_BINARY_DIR}/small-model)
set_tests_properties(packaging.slim packaging.small_model PROPERTIES COST 1000)
