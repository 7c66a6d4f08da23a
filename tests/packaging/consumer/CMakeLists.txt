# Somebody else's project. It finds an installed Yinzi, or builds the one at YINZI_SOURCE.
cmake_minimum_required(VERSION 3.21)
project(consumer C)

if(YINZI_SOURCE)
  add_subdirectory(${YINZI_SOURCE} yinzi)
else()
  find_package(yinzi 0.1 REQUIRED)
endif()

add_executable(shared main.c)
target_link_libraries(shared PRIVATE yinzi::yinzi)
add_executable(static main.c)
target_link_libraries(static PRIVATE yinzi::static)
