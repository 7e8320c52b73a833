cgscene_test(evaluator)
