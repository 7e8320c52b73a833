cgscene_test(flatreaders)
cgscene_test(objreader)
cgscene_test(writers)
