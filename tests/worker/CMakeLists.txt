pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)

cgscene_test(worker)
cgscene_test(fbx)
cgscene_test(foreign PkgConfig::libzip)
foreach(suite tst_worker tst_fbx tst_foreign)
    add_dependencies(${suite} cgscene-worker)
endforeach()
