cgscene_test(edits)
cgscene_test(compare)
add_dependencies(tst_compare cgscene-worker)

add_executable(faulty-batch-worker faultyworker.cpp)
target_link_libraries(faulty-batch-worker PRIVATE cgscene_batch_records)
cgscene_test(batch cgscene_batch)
add_dependencies(tst_batch faulty-batch-worker cgscene)
