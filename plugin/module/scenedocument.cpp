#include "scenedocument.h"

#include "formats/images.h"
#include "tosdk.h"
#include "undostep.h"
#include "widgets/display.h"

#include <QFileInfo>

namespace cgscene {
namespace {

bool isUnchanged(const Scene& before, const Scene& after) {
    return after.names.sharesDataWith(before.names) && after.parents.sharesDataWith(before.parents) &&
           after.locals.sharesDataWith(before.locals) && after.images.sharesDataWith(before.images);
}

Exported exportNodes(const EvaluationPtr& scene, const std::optional<std::vector<int>>& nodes, const Path& target,
                     const ExportOptions& options, const Progress& progress) {
    Exported exported;
    try {
        if (!scene || (nodes && nodes->empty()))
            fail(Code::MissingNode, scene ? tr("Nothing is selected.") : tr("No scene is open."));
        if (!nodes)
            return exportScene(scene, target, options, progress);
        if (isAmong(target, options.sources))
            fail(Code::WriteFailed,
                 tr("A part of the scene would replace {}, which the whole was read from. Choose another name.",
                    target.filename().string()));
        return exportScene(evaluate(extracted(*scene, *nodes)), target, options, progress);
    } catch (...) {
        reportCurrentException(exported.diagnostics, Code::WriteFailed);
    }
    return exported;
}

} // namespace

SceneDocument::SceneDocument() {
    connect(&m_stage, &Stage::editRequested, this, &SceneDocument::request);
    connect(&m_opening, &Task::failed, &m_stage, &Stage::refused);
    connect(&m_relinking, &Task::failed, &m_stage, &Stage::refused);
}

QString SceneDocument::title() const {
    return m_source.file.isEmpty() ? tr("Untitled") : QFileInfo(m_source.file).fileName();
}

Table<Image> SceneDocument::images() const {
    return m_stage.rest() ? m_stage.rest()->scene().images : Table<Image>();
}

int SceneDocument::missingTextureCount() const {
    return countMissing(images());
}

Diagnostics SceneDocument::problems() const {
    Diagnostics problems = m_source.diagnostics;
    if (missingTextureCount() == m_source.missingTextures)
        return problems;
    std::erase_if(problems, [](const Diagnostic& problem) { return problem.code == Code::MissingTexture; });
    for (const Image& image : m_stage.rest()->scene().images) {
        if (image.missing()) {
            const std::string message = cgscene::tr("The texture \"{}\" is still missing.", image.path);
            report(problems, {.code = Code::MissingTexture, .message = message, .severity = Severity::Warning});
        }
    }
    return problems;
}

std::shared_ptr<SceneDocument::Loaded> SceneDocument::load(Source source,
                                                           const std::function<EvaluationPtr(Source&)>& getScene) {
    auto loaded = std::make_shared<Loaded>(Loaded{std::move(source)});
    try {
        if (const EvaluationPtr scene = getScene(loaded->source)) {
            loaded->source.missingTextures = countMissing(scene->scene().images);
            loaded->outline.updateTree(*scene);
            loaded->outline.updateBadges(*scene);
            loaded->scene = scene;
        }
    } catch (...) {
        reportCurrentException(loaded->source.diagnostics, Code::Malformed);
    }
    return loaded;
}

QFuture<sdk::Report> SceneDocument::open(const QString& file, ImportOptions options, Stage::Arrival arrival) {
    m_openingFile = QFileInfo(file).absoluteFilePath();
    QFutureInterface<sdk::Report> promise;
    const auto read = [this, promise, arrival, wanted = Source{m_openingFile, std::move(options)},
                       known = m_openingFile == m_source.file ? images()
                                                              : Table<Image>()](const Progress& progress) mutable {
        const auto loaded = load(wanted, [&](Source& source) { return source.read(known, progress.part(0, 0.95)); });
        promise.reportResult(toReport(loaded->source.diagnostics));
        return [this, loaded, arrival] { adopt(*loaded, arrival); };
    };
    m_opening.start(read, promise);
    return promise.future();
}

void SceneDocument::reload() {
    open(m_source.file, m_source.options, Stage::Arrival::Reloaded);
}

Diagnostics SceneDocument::take(const std::function<Scene()>& makeScene) {
    m_opening.cancel();
    const auto getScene = [&](Source& source) {
        Scene scene = makeScene();
        completeImages(scene, images(), source.diagnostics);
        checkImages(scene, source.diagnostics);
        return hasErrors(source.diagnostics) ? nullptr : evaluate(std::move(scene));
    };
    std::shared_ptr<Loaded> loaded;
    inArena([&] { loaded = load({}, getScene); });
    Diagnostics diagnostics = loaded->source.diagnostics;
    adopt(*loaded, Stage::Arrival::Opened);
    return diagnostics;
}

void SceneDocument::adopt(Loaded& loaded, Stage::Arrival arrival) {
    if (loaded.scene) {
        m_relinking.cancel();
        m_rejected.reset();
        m_source = std::move(loaded.source);
        m_history.clear();
        m_stage.load(std::move(loaded.scene), std::move(loaded.outline), arrival);
    } else {
        m_rejected = std::move(loaded.source);
    }
    Q_EMIT attempted();
}

bool SceneDocument::request(const Edit& edit) {
    const Diagnostics refusal = apply(edit, false);
    if (!refusal.empty())
        Q_EMIT m_stage.refused(toQt(refusal.front().message));
    return refusal.empty();
}

Diagnostics SceneDocument::apply(const Edit& edit, bool alwaysAStep) {
    Diagnostics refusal;
    try {
        // The edit would be lost a moment later, without a word.
        if (m_opening.isRunning())
            fail(Code::RefusedEdit, tr("A file is being opened. Wait for it, or cancel it.").toStdString());
        if (!m_stage.rest())
            fail(Code::RefusedEdit, tr("No scene is open.").toStdString());
        EvaluationPtr result;
        inArena([&] { result = evaluate(edit.apply(*m_stage.rest())); });
        if (alwaysAStep || !isUnchanged(m_stage.rest()->scene(), result->scene()))
            m_history.push(makeUndoStep(m_stage, edit, std::move(result)));
    } catch (...) {
        reportCurrentException(refusal, Code::RefusedEdit);
    }
    return refusal;
}

void SceneDocument::relinkTextures(const QString& folder) {
    m_relinking.start(
        [this, scene = m_stage.rest()->scene(), source = m_source, path = toPath(folder)](const Progress& progress) {
            return [this, path, result = cgscene::relinked(scene, source, path, progress)] { adopt(result, path); };
        });
}

void SceneDocument::adopt(const Relinked& result, const Path& folder) {
    const int found = missingTextureCount() - countMissing(result.images);
    const auto relink = [&result](const Evaluation& before) {
        Scene after = before.scene();
        after.materials = result.materials;
        after.images = result.images;
        return after;
    };
    if (found > 0 && !request({tr("Relink Textures"), relink}))
        return;
    if (found > 0 || result.needsReload)
        m_source.options.searchPaths.push_back(folder);
    if (found > 0)
        m_source.stamps.insert(result.stamps.begin(), result.stamps.end());
    Q_EMIT relinked(found);
    if (result.needsReload) {
        Q_EMIT m_stage.refused(tr("%1 has changed on disk since it was opened, so its roughness, metalness and opacity "
                                  "maps cannot be relinked until you reload it.")
                                   .arg(title()));
    }
}

QFuture<sdk::Report> SceneDocument::exportTo(Task& task, const QString& file, ExportOptions options, bool selectionOnly,
                                             std::function<void(const Exported&)> done) {
    for (const auto& [path, stamp] : m_source.stamps)
        options.sources.push_back(path);
    QFutureInterface<sdk::Report> promise;
    const auto nodes = selectionOnly ? std::optional(m_stage.selection()) : std::nullopt;
    const auto write = [this, promise, scene = m_stage.rest(), nodes,
                        target = toPath(QFileInfo(file).absoluteFilePath()), options = std::move(options),
                        done = std::move(done)](const Progress& progress) mutable {
        Exported exported = exportNodes(scene, nodes, target, options, progress);
        promise.reportResult(toReport(exported));
        return [this, scene, whole = !nodes, exported = std::move(exported), done] {
            if (exported.verified && whole && scene == m_stage.rest())
                m_history.setClean();
            if (exported.verified)
                m_source.noteWritten(exported.files);
            if (done)
                done(exported);
        };
    };
    task.start(write, promise);
    return promise.future();
}

} // namespace cgscene
