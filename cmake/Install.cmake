# What `cmake --install` copies. An installation may be moved as a whole.

if(WIN32)
  set(shared_destination ${CMAKE_INSTALL_BINDIR})
else()
  set(shared_destination ${CMAKE_INSTALL_LIBDIR})
endif()

# CMake strips only what it linked itself, so `--strip` needs a step of ours.
function(yinzi_install_program file destination)
  install(PROGRAMS ${file} DESTINATION ${destination})
  cmake_path(GET file FILENAME name)
  if(CMAKE_STRIP AND NOT MSVC)
    install(CODE "if(CMAKE_INSTALL_DO_STRIP)
      set(file \"${destination}/${name}\")
      if(NOT IS_ABSOLUTE \"\${file}\")
        set(file \"\${CMAKE_INSTALL_PREFIX}/\${file}\")
      endif()
      execute_process(COMMAND \"${CMAKE_STRIP}\" $<IF:$<PLATFORM_ID:Darwin>,-x,-s>
        \"\$ENV{DESTDIR}\${file}\" COMMAND_ERROR_IS_FATAL ANY)
    endif()")
  endif()
endfunction()

yinzi_install_program(${library_folder}/${shared_name} ${shared_destination})
foreach(name ${shared_links} ${static_name} ${import_name})
  install(FILES ${library_folder}/${name} TYPE LIB)
endforeach()
if(has_cli)
  yinzi_install_program(${program_folder}/${cli_name} ${CMAKE_INSTALL_BINDIR})
endif()
install(FILES include/yinzi.h include/yinzi.hpp TYPE INCLUDE)
if(NOT has_builtin-model)
  install(FILES model/default.yinzi DESTINATION ${CMAKE_INSTALL_DATADIR}/yinzi)
endif()

# Not CMAKE_INSTALL_DOCDIR's default when it is a parent project's.
set(doc_destination ${CMAKE_INSTALL_DATAROOTDIR}/doc/yinzi)
if(PROJECT_IS_TOP_LEVEL)
  set(doc_destination ${CMAKE_INSTALL_DOCDIR})
endif()
install(FILES LICENSE-APACHE LICENSE-MIT DESTINATION ${doc_destination})
install(FILES model/LICENSE model/NOTICE.md DESTINATION ${doc_destination}/model)
if(has_cli)
  # The command holds the reranker's adapter.
  install(FILES model/reranker/NOTICE.md DESTINATION ${doc_destination}/model/reranker)
endif()

if(IS_ABSOLUTE ${CMAKE_INSTALL_LIBDIR})
  set(pc_prefix ${CMAKE_INSTALL_PREFIX})
else()
  file(RELATIVE_PATH way_up /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
  string(REGEX REPLACE "/$" "" pc_prefix "\${pcfiledir}/${way_up}")
endif()
set(pc_libdir "\${prefix}")
set(pc_includedir "\${prefix}")
cmake_path(APPEND pc_libdir ${CMAKE_INSTALL_LIBDIR})
cmake_path(APPEND pc_includedir ${CMAKE_INSTALL_INCLUDEDIR})
list(JOIN static_needs " -l" pc_static_needs)
configure_file(cmake/yinzi.pc.in yinzi.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/yinzi.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

include(CMakePackageConfigHelpers)
set(package ${PROJECT_BINARY_DIR}/package)
set(package_destination ${CMAKE_INSTALL_LIBDIR}/cmake/yinzi)
configure_package_config_file(cmake/yinzi-config.cmake.in ${package}/yinzi-config.cmake
  INSTALL_DESTINATION ${package_destination}
  PATH_VARS CMAKE_INSTALL_BINDIR CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR)
write_basic_package_version_file(${package}/yinzi-config-version.cmake
  COMPATIBILITY SameMajorVersion)
install(FILES ${package}/yinzi-config.cmake ${package}/yinzi-config-version.cmake
  ${PROJECT_BINARY_DIR}/yinzi-targets.cmake DESTINATION ${package_destination})
