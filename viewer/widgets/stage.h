#pragma once

#include "edit.h"
#include "outline.h"
#include "task.h"

namespace cgscene {

/// What all the widgets show: a scene, its pose, and which nodes are selected or hidden. It does not edit the scene,
/// but passes requests on to whoever keeps the undo stack.
class Stage : public QObject {
    Q_OBJECT

public:
    enum class Arrival { Opened, Reloaded, Edited };

    struct Pose {
        std::vector<int> clips; ///< None for the rest pose.
        double time = 0;
    };

    Stage();
    ~Stage() override;

    /// In the rest pose. Null while there is no scene.
    const EvaluationPtr& rest() const { return m_rest; }
    /// The same nodes, posed or in the middle of a drag.
    const EvaluationPtr& shown() const { return m_shown; }
    const Outline& outline() const { return m_outline; }
    /// A new scene, with the outline that was made for it in the background.
    void load(EvaluationPtr scene, Outline outline, Arrival arrival);
    /// The scene after an edit. The selection follows its nodes unless one is given.
    void replace(EvaluationPtr scene, std::optional<std::vector<int>> selection);

    /// Shows an edit without making it, a moment later, or says that it is `refused`.
    void preview(const Edit& edit);
    void endPreview();
    void setPose(Pose pose);
    bool isPosed() const { return !m_pose.clips.empty(); }

    /// In the order in which they were chosen.
    const std::vector<int>& selection() const { return m_selection; }
    bool isSelected(int node) const { return m_selected[node]; }
    /// The selection and all below it, as a flag for each node; empty without a selection.
    const Array<std::uint8_t>& outlined() const { return m_outlined; }
    /// Leaves out repeats and nodes that do not exist.
    void select(const std::vector<int>& nodes);
    void toggleSelected(int node);

    /// A flag for each node; empty if all are visible.
    const Array<std::uint8_t>& hidden() const { return m_hidden; }
    bool isHidden(int node) const { return !m_hidden.empty() && m_hidden[node]; }
    void setHidden(std::span<const int> nodes, bool hidden);
    void isolateSelection();
    void showAll();

    const EvaluationPtr& ghost() const { return m_ghost; }
    void setGhost(EvaluationPtr ghost);

    Box visibleBox() const;
    /// The visible box if nothing is selected.
    Box selectionBox() const;

Q_SIGNALS:
    /// Comes first when another scene arrives, before anything is drawn of it.
    void opened();
    /// Anything that the viewport draws has changed.
    void pictureChanged();
    /// `newIndices` is from `followNodes`.
    void sceneChanged(cgscene::Stage::Arrival arrival, const std::vector<int>& newIndices);
    void shownChanged();
    void selectionChanged();
    void visibilityChanged();

    void editRequested(const cgscene::Edit& edit);
    void framingRequested(const cgscene::Box& worldBox);
    void refused(const QString& reason);

private:
    void adopt(EvaluationPtr scene, Arrival arrival, std::optional<std::vector<int>> selection);
    void storeSelection(const std::vector<int>& nodes);
    void storeHidden(std::vector<std::uint8_t> flags);
    void show(EvaluationPtr evaluation);
    /// Of those that come while one is being evaluated, only the last is.
    void showWhenEvaluated(std::function<Scene()> makeScene);
    void showRest();

    EvaluationPtr m_rest;
    EvaluationPtr m_shown;
    EvaluationPtr m_ghost;
    Outline m_outline;
    std::vector<int> m_selection;
    std::vector<bool> m_selected;
    Array<std::uint8_t> m_outlined;
    Array<std::uint8_t> m_hidden;
    Pose m_pose;
    std::function<Scene()> m_nextScene;
    Task m_evaluating;
};

/// The node's subtree box; without geometry, a small box at its origin, so that there is something to look at.
Box boxToFrame(const Evaluation& evaluation, int node);

} // namespace cgscene
