#include "undostep.h"

#include "widgets/stage.h"

#include <QUndoCommand>

namespace cgscene {
namespace {

/// The few entries in which a column differs from the next scene's. Whole columns would make each nudge of one node
/// among a million cost over a hundred megabytes.
template <class T>
class Patch {
public:
    /// Empties `column` if it is nearly `next`.
    void take(Column<T>& column, const Column<T>& next) {
        m_entries.clear();
        if (column.sharesDataWith(next) || column.size() != next.size())
            return;
        for (int node = 0; node < next.size(); ++node) {
            if (column[node] == next[node])
                continue;
            if (std::ssize(m_entries) > next.size() / 8) {
                m_entries = {};
                return;
            }
            m_entries.emplace_back(node, column[node]);
        }
        if (!m_entries.empty())
            column = {};
    }

    void restore(Column<T>& column, const Column<T>& next) const {
        if (!m_entries.empty())
            column = next;
        for (const auto& [node, value] : m_entries)
            column.edit()[node] = value;
    }

private:
    std::vector<std::pair<int, T>> m_entries;
};

/// Holds the scene on the other side of the step; undo and redo both exchange it with the stage's.
class UndoStep : public QUndoCommand {
public:
    UndoStep(Stage& stage, const Edit& edit, EvaluationPtr result)
        : QUndoCommand(edit.title), m_stage(stage), m_result(std::move(result)) {
        if (edit.selectsLastNode)
            m_selection = {m_result->nodeCount() - 1};
    }

    void undo() override { exchange(); }
    void redo() override { exchange(); }

private:
    EvaluationPtr otherSide() {
        if (m_result)
            return std::exchange(m_result, nullptr);
        Scene scene = m_scene;
        m_locals.restore(scene.locals, m_stage.rest()->scene().locals);
        m_names.restore(scene.names, m_stage.rest()->scene().names);
        EvaluationPtr evaluation;
        inArena([&] { evaluation = evaluate(std::move(scene)); });
        return evaluation;
    }

    void exchange() {
        const EvaluationPtr next = otherSide();
        m_scene = m_stage.rest()->scene();
        m_stage.replace(next, std::exchange(m_selection, m_stage.selection()));
        m_locals.take(m_scene.locals, next->scene().locals);
        m_names.take(m_scene.names, next->scene().names);
    }

    Stage& m_stage;
    EvaluationPtr m_result; ///< Until the step is first taken.
    Scene m_scene;
    Patch<Transform> m_locals;
    Patch<std::string> m_names;
    std::optional<std::vector<int>> m_selection;
};

} // namespace

QUndoCommand* makeUndoStep(Stage& stage, const Edit& edit, EvaluationPtr result) {
    return new UndoStep(stage, edit, std::move(result));
}

} // namespace cgscene
