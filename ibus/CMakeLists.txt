# Builds with -DYINZI_IBUS=ON from the project's root, or alone against an installed Yinzi.
cmake_minimum_required(VERSION 3.21)
project(ibus-yinzi LANGUAGES CXX)

include(GNUInstallDirs)
find_package(PkgConfig REQUIRED)
pkg_check_modules(IBus REQUIRED IMPORTED_TARGET ibus-1.0>=1.5.27)
find_program(COMPILE_SCHEMAS glib-compile-schemas REQUIRED)
if(NOT TARGET yinzi::yinzi)
  find_package(yinzi REQUIRED)
endif()

add_executable(ibus-engine-yinzi
  src/drawing.cpp src/engine.cpp src/field.cpp src/main.cpp src/menu.cpp src/resources.cpp)
target_link_libraries(ibus-engine-yinzi PRIVATE PkgConfig::IBus yinzi::yinzi)
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_LIBEXECDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(ibus-engine-yinzi PROPERTIES CXX_STANDARD 17 NO_SYSTEM_FROM_IMPORTED OFF
  INSTALL_RPATH "$ORIGIN/${to_library}")

# The build tree works too, with IBUS_COMPONENT_PATH at component/ and GSETTINGS_SCHEMA_DIR at schemas/.
set(schema org.freedesktop.ibus.engine.yinzi.gschema.xml)
configure_file(${schema} schemas/${schema} COPYONLY)
execute_process(COMMAND ${COMPILE_SCHEMAS} --strict ${PROJECT_BINARY_DIR}/schemas
  COMMAND_ERROR_IS_FATAL ANY)
configure_file(setup/ibus_setup_yinzi.py ibus-setup-yinzi COPYONLY)
set(programs ${PROJECT_BINARY_DIR})
configure_file(component.xml.in component/yinzi.xml @ONLY)

# IBus takes only absolute paths, so the prefix must be known when configuring.
set(programs ${CMAKE_INSTALL_FULL_LIBEXECDIR})
configure_file(component.xml.in installed/yinzi.xml @ONLY)
configure_file(setup/ibus-setup-yinzi.desktop.in installed/ibus-setup-yinzi.desktop @ONLY)

set(data ${CMAKE_INSTALL_DATADIR})
install(TARGETS ibus-engine-yinzi DESTINATION ${CMAKE_INSTALL_LIBEXECDIR})
install(PROGRAMS ${PROJECT_BINARY_DIR}/ibus-setup-yinzi DESTINATION ${CMAKE_INSTALL_LIBEXECDIR})
install(FILES ${PROJECT_BINARY_DIR}/installed/yinzi.xml DESTINATION ${data}/ibus/component)
install(FILES ${PROJECT_BINARY_DIR}/installed/ibus-setup-yinzi.desktop
  DESTINATION ${data}/applications)
install(FILES ${schema} DESTINATION ${data}/glib-2.0/schemas)
# Under DESTDIR, this is left to the package manager.
install(CODE "if(\"\$ENV{DESTDIR}\" STREQUAL \"\")
  execute_process(COMMAND \"${COMPILE_SCHEMAS}\" \"${CMAKE_INSTALL_FULL_DATADIR}/glib-2.0/schemas\"
    COMMAND_ERROR_IS_FATAL ANY)
endif()")
