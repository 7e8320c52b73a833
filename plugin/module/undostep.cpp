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
    /// Empties `column` if it is nearly `next`. Edits keep the nodes' order, so the origins show which came or went.
    void take(Column<T>& column, const Column<int>& origins, const Column<T>& next, const Column<int>& nextOrigins) {
        *this = {};
        if (column.sharesDataWith(next))
            return;
        for (int node = 0, other = 0; node < column.size(); ++node) {
            while (next.size() - other > column.size() - node && nextOrigins[other] != origins[node])
                ++other;
            const bool paired = other < next.size() && nextOrigins[other] == origins[node];
            if (!paired || column[node] != next[other]) {
                extend(true, int(m_values.size()));
                m_values.push_back(column[node]);
            } else {
                extend(false, other);
            }
            other += paired;
            if (std::ssize(m_values) > column.size() / 8) {
                *this = {};
                return;
            }
        }
        m_size = column.size();
        column = {};
    }

    void restore(Column<T>& column, const Column<T>& next) const {
        if (m_runs.empty())
            return;
        Buffer<T> values;
        values.reserve(m_size);
        for (const Run& run : m_runs) {
            const T* first = (run.own ? m_values.data() : next->data()) + run.first;
            values.insert(values.end(), first, first + run.count);
        }
        column = std::move(values);
    }

private:
    /// Consecutive entries of m_values if `own`, else of the next column.
    struct Run {
        bool own;
        int first;
        int count;
    };

    void extend(bool own, int index) {
        if (m_runs.empty() || m_runs.back().own != own || m_runs.back().first + m_runs.back().count != index)
            m_runs.push_back({own, index, 0});
        ++m_runs.back().count;
    }

    std::vector<Run> m_runs;
    std::vector<T> m_values;
    int m_size = 0;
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
        m_locals.take(m_scene.locals, m_scene.origins, next->scene().locals, next->scene().origins);
        m_names.take(m_scene.names, m_scene.origins, next->scene().names, next->scene().origins);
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
