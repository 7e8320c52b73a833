pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg)
target_link_libraries(cgscene_formats PRIVATE PkgConfig::isal PkgConfig::turbojpeg)
