# Builds with -DYINZI_FCITX5=ON from the project's root, or alone against an installed Yinzi.
cmake_minimum_required(VERSION 3.21)
project(fcitx5-yinzi LANGUAGES CXX)

include(GNUInstallDirs)
find_package(Fcitx5Core 5.0.21 REQUIRED)
if(NOT TARGET yinzi::yinzi)
  find_package(yinzi REQUIRED)
endif()

add_library(fcitx5-yinzi MODULE src/candidates.cpp src/engine.cpp src/field.cpp src/switch.cpp)
target_link_libraries(fcitx5-yinzi PRIVATE Fcitx5::Core Fcitx5::Config yinzi::yinzi)
# Later fcitx5 headers need C++20.
if(Fcitx5Core_VERSION VERSION_LESS 5.1)
  set(YINZI_FCITX5_CXX_STANDARD 17 CACHE INTERNAL "")
else()
  set(YINZI_FCITX5_CXX_STANDARD 20 CACHE INTERNAL "")
endif()
set_target_properties(fcitx5-yinzi PROPERTIES PREFIX "" NO_SYSTEM_FROM_IMPORTED OFF
  CXX_STANDARD ${YINZI_FCITX5_CXX_STANDARD} CXX_VISIBILITY_PRESET hidden
  INSTALL_RPATH "$ORIGIN/..")

# In the build tree too, they are laid out as fcitx5 looks for them.
configure_file(addon.conf.in addon/yinzi.conf @ONLY)
configure_file(inputmethod.conf inputmethod/yinzi.conf COPYONLY)
install(TARGETS fcitx5-yinzi DESTINATION ${CMAKE_INSTALL_LIBDIR}/fcitx5)
install(DIRECTORY ${PROJECT_BINARY_DIR}/addon ${PROJECT_BINARY_DIR}/inputmethod
  DESTINATION ${CMAKE_INSTALL_DATADIR}/fcitx5)
