foreach(suite cases command faults)
    cgscene_test(${suite})
    add_dependencies(tst_${suite} cgscene)
endforeach()
