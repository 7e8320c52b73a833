#include "scenedocument.h"

#include "formats/images.h"
#include "formats/loosemaps.h"
#include "sdktypes.h"
#include "undostep.h"
#include "widgets/display.h"

#include <QFileInfo>

#include <algorithm>

namespace cgscene {
namespace {

int countMissing(const Table<Image>& images) {
    return int(std::ranges::count_if(images, &Image::missing));
}

Exported exportNodes(const EvaluationPtr& scene, const std::optional<std::vector<int>>& nodes, const Path& target,
                     const ExportOptions& options, const Progress& progress) {
    Exported exported;
    try {
        if (!scene || (nodes && nodes->empty()))
            fail(Code::MissingNode, scene ? tr("Nothing is selected.") : tr("No scene is open."));
        if (!nodes)
            return exportScene(scene, target, options, progress);
        std::error_code absent;
        for (const Path& source : options.sources) {
            if (std::filesystem::equivalent(source, target, absent))
                fail(Code::WriteFailed, tr("A part of the scene would replace {}, which the whole was read from. "
                                           "Choose another name.",
                                           source.filename().string()));
        }
        return exportScene(evaluate(extracted(*scene, *nodes)), target, options, progress);
    } catch (...) {
        reportCurrentException(exported.diagnostics, Code::WriteFailed);
    }
    return exported;
}

} // namespace

FileStamp FileStamp::of(const Path& path) {
    std::error_code error;
    const FileStamp stamp{std::filesystem::last_write_time(path, error), std::filesystem::file_size(path, error)};
    return error ? FileStamp() : stamp;
}

SceneDocument::SceneDocument() {
    connect(&m_stage, &Stage::editRequested, this, [this](const Edit& edit) {
        if (const Diagnostics refusal = apply(edit); !refusal.empty())
            Q_EMIT m_stage.refused(toQt(refusal.front().message));
    });
    connect(&m_opening, &Task::failed, &m_stage, &Stage::refused);
    connect(&m_relinking, &Task::failed, &m_stage, &Stage::refused);
}

QString SceneDocument::title() const {
    return m_source.file.isEmpty() ? tr("Untitled") : QFileInfo(m_source.file).fileName();
}

int SceneDocument::missingTextureCount() const {
    return m_stage.rest() ? countMissing(m_stage.rest()->scene().images) : 0;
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

std::shared_ptr<SceneDocument::Loaded> SceneDocument::prepare(Source source, EvaluationPtr scene) {
    auto loaded = std::make_shared<Loaded>(Loaded{std::move(source), std::move(scene)});
    if (loaded->scene) {
        loaded->source.missingTextures = countMissing(loaded->scene->scene().images);
        loaded->outline.updateTree(*loaded->scene);
        loaded->outline.updateBadges(*loaded->scene);
    }
    return loaded;
}

QFuture<sdk::Report> SceneDocument::open(const QString& file, ImportOptions options, Stage::Arrival arrival) {
    options.decodeImages = true;
    m_openingFile = QFileInfo(file).absoluteFilePath();
    QFutureInterface<sdk::Report> promise;
    const Source wanted{m_openingFile, std::move(options)};
    const auto read = [this, promise, wanted, arrival](const Progress& progress) mutable -> Task::Finish {
        const Path path = toPath(wanted.file);
        Source source = wanted;
        // Taken first, so that a save in the middle of reading counts as a change.
        source.stamps[path] = FileStamp::of(path);
        Imported imported = importScene(path, wanted.options, progress.part(0, 0.95));
        progress.throwIfCancelled();
        for (const Path& used : imported.files)
            source.stamps.emplace(used, FileStamp::of(used));
        source.format = imported.format;
        source.diagnostics = std::move(imported.diagnostics);
        const auto loaded = prepare(std::move(source), std::move(imported.evaluation));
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
    Source source;
    EvaluationPtr evaluation;
    inArena([&] {
        try {
            Scene scene = makeScene();
            evaluation = evaluate(scene, source.diagnostics);
            if (evaluation && !scene.images.empty()) {
                decodeImages(scene, source.diagnostics);
                evaluation = evaluate(std::move(scene));
            }
        } catch (...) {
            evaluation = nullptr;
            reportCurrentException(source.diagnostics, Code::Malformed);
        }
    });
    adopt(*prepare(source, evaluation), Stage::Arrival::Opened);
    return source.diagnostics;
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

bool SceneDocument::noteChangesOnDisk() {
    bool changed = false;
    for (auto& [path, stamp] : m_source.stamps) {
        const FileStamp now = FileStamp::of(path);
        changed |= std::exchange(stamp, now) != now;
    }
    return changed;
}

Diagnostics SceneDocument::apply(const Edit& edit) {
    Diagnostics refusal;
    try {
        // The edit would be lost a moment later, without a word.
        if (m_opening.isRunning())
            fail(Code::RefusedEdit, tr("A file is being opened. Wait for it, or cancel it.").toStdString());
        if (!m_stage.rest())
            fail(Code::RefusedEdit, tr("No scene is open.").toStdString());
        EvaluationPtr result;
        inArena([&] { result = evaluate(edit.apply(*m_stage.rest())); });
        m_history.push(makeUndoStep(m_stage, edit, std::move(result)));
    } catch (...) {
        reportCurrentException(refusal, Code::RefusedEdit);
    }
    return refusal;
}

void SceneDocument::relinkTextures(const QString& folder) {
    m_relinking.start([this, scene = m_stage.rest()->scene(), path = toPath(folder)](const Progress&) {
        Diagnostics stillMissing;
        const Table<Image> images = relinkedTextures(scene, path, stillMissing).images;
        return [this, images, path] {
            if (!missingLooseMaps(m_stage.rest()->scene()).empty() && !m_source.file.isEmpty()) {
                m_source.options.searchPaths.push_back(path);
                if (m_history.index() == 0) {
                    reload();
                    return;
                }
            }
            const int found = missingTextureCount() - countMissing(images);
            const auto relink = [images](const Evaluation& before) {
                Scene after = before.scene();
                after.images = images;
                return after;
            };
            if (found > 0) {
                m_source.options.searchPaths.push_back(path);
                Q_EMIT m_stage.editRequested({tr("Relink Textures"), relink});
            }
            Q_EMIT relinked(found);
        };
    });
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
            // What we wrote over the source ourselves is no reason to reload.
            for (auto& [path, stamp] : m_source.stamps) {
                std::error_code absent;
                const auto isSame = [&, &source = path](const Path& written) {
                    return equivalent(written, source, absent);
                };
                if (exported.verified && std::ranges::any_of(exported.files, isSame))
                    stamp = FileStamp::of(path);
            }
            if (done)
                done(exported);
        };
    };
    task.start(write, promise);
    return promise.future();
}

} // namespace cgscene
