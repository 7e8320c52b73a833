#include "stage.h"

#include "scene/pose.h"

#include <algorithm>

namespace cgscene {

Stage::Stage() {
    connect(&m_evaluating, &Task::failed, this, &Stage::refused);
}

Stage::~Stage() {
    m_shown = nullptr;
    m_outline = {};
    freeInBackground(std::move(m_rest));
    freeInBackground(std::move(m_ghost));
}

void Stage::load(EvaluationPtr scene, Outline outline, Arrival arrival) {
    m_outline = std::move(outline);
    m_pose = {};
    EvaluationPtr old = m_rest;
    adopt(std::move(scene), old ? arrival : Arrival::Opened, {});
    freeInBackground(std::move(old));
}

void Stage::replace(EvaluationPtr scene, std::optional<std::vector<int>> selection) {
    adopt(std::move(scene), Arrival::Edited, std::move(selection));
}

void Stage::adopt(EvaluationPtr scene, Arrival arrival, std::optional<std::vector<int>> selection) {
    const std::vector<int> oldSelection = m_selection;
    std::vector<int> newIndices;
    if (arrival == Arrival::Opened) {
        m_selection.clear();
        m_hidden = {};
        m_ghost = nullptr;
    } else {
        newIndices = followNodes(m_rest->scene(), scene->scene(), arrival == Arrival::Edited);
    }
    if (!newIndices.empty()) {
        for (int& node : m_selection)
            node = newIndices[node];
    }
    if (!m_hidden.empty())
        m_hidden = followFlags(m_hidden, newIndices, scene->nodeCount(), 0);

    m_evaluating.cancel();
    m_nextScene = {};
    m_rest = m_shown = std::move(scene);
    m_outline.updateTree(*m_rest);
    storeSelection(std::move(selection).value_or(m_selection));
    if (arrival == Arrival::Opened)
        Q_EMIT opened();
    // The frame is drawn on another thread while the panels catch up.
    if (isPosed())
        setPose(m_pose);
    else
        Q_EMIT pictureChanged();
    m_outline.updateBadges(*m_rest);
    Q_EMIT sceneChanged(arrival, newIndices);
    Q_EMIT shownChanged();
    if (m_selection != oldSelection)
        Q_EMIT selectionChanged();
}

void Stage::show(EvaluationPtr evaluation) {
    m_shown = std::move(evaluation);
    Q_EMIT pictureChanged();
    Q_EMIT shownChanged();
}

void Stage::showWhenEvaluated(std::function<Scene()> makeScene) {
    m_nextScene = std::move(makeScene);
    if (m_evaluating.isRunning())
        return;
    m_evaluating.start([this, makeScene = std::exchange(m_nextScene, {})](const Progress&) {
        return [this, result = evaluate(makeScene())] {
            if (m_nextScene)
                showWhenEvaluated(m_nextScene);
            show(result);
        };
    });
}

void Stage::showRest() {
    m_evaluating.cancel();
    m_nextScene = {};
    if (m_shown != m_rest)
        show(m_rest);
}

void Stage::preview(const Edit& edit) {
    showWhenEvaluated([rest = m_rest, apply = edit.apply] { return apply(*rest); });
}

void Stage::endPreview() {
    if (!isPosed())
        showRest();
}

void Stage::setPose(Pose pose) {
    m_pose = std::move(pose);
    if (isPosed()) {
        showWhenEvaluated([rest = m_rest, pose = m_pose] { return posed(rest->scene(), pose.time, pose.clips); });
    } else {
        showRest();
        Q_EMIT shownChanged();
    }
}

void Stage::storeSelection(const std::vector<int>& nodes) {
    std::vector<int> selection;
    m_selected.assign(m_rest->nodeCount(), false);
    for (const int node : nodes) {
        if (node >= 0 && node < m_rest->nodeCount() && !m_selected[node]) {
            m_selected[node] = true;
            selection.push_back(node);
        }
    }
    m_selection = std::move(selection);
    m_outlined = m_selection.empty() ? Array<std::uint8_t>() : subtreeFlags(*m_rest, m_selection);
}

void Stage::select(const std::vector<int>& nodes) {
    if (!m_rest || nodes == m_selection)
        return;
    storeSelection(nodes);
    Q_EMIT pictureChanged();
    Q_EMIT selectionChanged();
}

void Stage::toggleSelected(int node) {
    std::vector<int> nodes = m_selection;
    if (std::erase(nodes, node) == 0)
        nodes.push_back(node);
    select(nodes);
}

void Stage::storeHidden(std::vector<std::uint8_t> flags) {
    m_hidden = std::ranges::count(flags, 1) == 0 ? Array<std::uint8_t>() : std::move(flags);
    Q_EMIT pictureChanged();
    Q_EMIT visibilityChanged();
}

void Stage::setHidden(std::span<const int> nodes, bool hidden) {
    std::vector<std::uint8_t> flags = subtreeFlags(*m_rest, nodes);
    for (int node = 0; node < int(flags.size()); ++node)
        flags[node] = flags[node] ? hidden : isHidden(node);
    storeHidden(std::move(flags));
}

void Stage::isolateSelection() {
    std::vector<std::uint8_t> flags(m_outlined.size());
    std::ranges::transform(m_outlined, flags.begin(), std::logical_not());
    storeHidden(std::move(flags));
}

void Stage::showAll() {
    storeHidden({});
}

void Stage::setGhost(EvaluationPtr ghost) {
    freeInBackground(std::exchange(m_ghost, std::move(ghost)));
    Q_EMIT pictureChanged();
}

Box Stage::visibleBox() const {
    if (!m_shown)
        return {};
    Box box;
    for (int node = 0; node < int(m_hidden.size()); ++node) {
        if (!m_hidden[node])
            box.add(m_shown->instanceBox(node));
    }
    return box.empty() ? m_shown->sceneBox() : box;
}

Box Stage::selectionBox() const {
    Box box;
    for (const int node : m_selection)
        box.add(boxToFrame(*m_shown, node));
    return box.empty() ? visibleBox() : box;
}

Box boxToFrame(const Evaluation& evaluation, int node) {
    if (!evaluation.subtreeBox(node).empty())
        return evaluation.subtreeBox(node);
    const double reach = evaluation.sceneBox().empty() ? 1 : glm::length(evaluation.sceneBox().size()) / 10;
    return {evaluation.world(node)[3] - reach, evaluation.world(node)[3] + reach};
}

} // namespace cgscene
