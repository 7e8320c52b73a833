#pragma once

#include "widgets/edit.h"

class QUndoCommand;

namespace cgscene {

class Stage;

/// The step from the stage's scene to `result`, which an edit has given.
QUndoCommand* makeUndoStep(Stage& stage, const Edit& edit, EvaluationPtr result);

} // namespace cgscene
