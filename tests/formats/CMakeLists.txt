cgscene_test(cgscene)
cgscene_test(gltf)
cgscene_test(resources Qt6::Gui)
cgscene_test(export)
