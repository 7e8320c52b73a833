include(CMakePackageConfigHelpers)

# Each part finds the others relative to itself, so the folders are fixed and the tree can be moved as a whole.
set(commands cgscene cgscene-viewer)
set(helpers cgscene_plugin cgscene-worker cgscene-batch-worker)
add_custom_target(product ALL DEPENDS cgscene.1)
add_dependencies(product ${commands} ${helpers})
set_target_properties(${commands} ${helpers} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

add_custom_command(OUTPUT cgscene.1
    COMMAND sh ${CMAKE_CURRENT_SOURCE_DIR}/manpage.sh $<TARGET_FILE:cgscene> > cgscene.1
    DEPENDS cgscene manpage.sh)

install(TARGETS ${commands} DESTINATION bin)
install(TARGETS ${helpers} DESTINATION lib/cgscene)
install(TARGETS cgscene_sdk EXPORT cgsceneTargets)
install(DIRECTORY ../plugin/sdk/cgscene DESTINATION include)

set(package lib/cmake/cgscene)
configure_package_config_file(cgsceneConfig.cmake.in cgsceneConfig.cmake INSTALL_DESTINATION ${package})
write_basic_package_version_file(cgsceneConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT cgsceneTargets NAMESPACE cgscene:: DESTINATION ${package})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/cgsceneConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/cgsceneConfigVersion.cmake
    DESTINATION ${package})

install(DIRECTORY ../samples DESTINATION share/cgscene PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ../docs DESTINATION share/doc/cgscene)
install(FILES ../README.md ../CHANGELOG.md DESTINATION share/doc/cgscene)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/cgscene.1 DESTINATION share/man/man1)
install(DIRECTORY share/ DESTINATION share)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The cgscene maintainers")
set(CPACK_PACKAGE_DESCRIPTION
    "A viewer, a command and a Qt plugin that check a scene's hierarchy, draw it\non the CPU, and verify what they export.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Loaded at run time, so dpkg-shlibdeps does not see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "qt6-qpa-plugins, qt6-image-formats-plugins")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "qt6-base-dev, qt6-wayland")
include(CPack)
