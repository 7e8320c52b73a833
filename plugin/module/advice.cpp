#include "advice.h"

#include "scenedocument.h"
#include "widgets/display.h"
#include "widgets/notices.h"

#include <QFileInfo>

namespace cgscene {
namespace {

/// Things are modelled standing on the ground, so a solid that starts at z = 0 and hangs below y = 0 lies on its back.
bool standsOnZ(const Box& box) {
    const glm::dvec3 size = box.size();
    return !box.empty() && size.z > 0.05 * glm::length(size) && std::abs(box.min.z) < 1e-3 * size.z &&
           box.min.y < -0.2 * size.y;
}

} // namespace

Advice::Advice(SceneDocument& document, Notices& notices, Commands commands, QObject* parent)
    : QObject(parent), m_document(document), m_notices(notices), m_commands(std::move(commands)) {
    const Stage* stage = &document.stage();
    connect(&document, &SceneDocument::attempted, this, &Advice::afterAttempt);
    connect(&document, &SceneDocument::relinked, this, [this](int found) {
        checkTextures(found > 0 ? tr("Found %1. ").arg(found) : tr("None was found in that folder. "));
    });
    connect(stage, &Stage::refused, this,
            [this](const QString& reason) { m_notices.post("refused", Glyph::Warning, reason); });
    connect(stage, &Stage::selectionChanged, this, [this] { m_notices.withdraw("refused"); });
    connect(stage, &Stage::sceneChanged, this, [this](Stage::Arrival arrival) {
        m_notices.withdraw("refused");
        if (arrival != Stage::Arrival::Edited)
            return;
        checkSpace(m_document.stage().rest()->sceneBox(), false);
        if (m_missingTextures != m_document.missingTextureCount())
            checkTextures();
    });
    afterAttempt();
}

void Advice::afterAttempt() {
    m_notices.withdraw("refused");
    m_notices.withdraw("rejected");
    if (const auto& rejected = m_document.rejected()) {
        const QString name = rejected->file.isEmpty() ? tr("The new scene") : QFileInfo(rejected->file).fileName();
        m_notices.post(
            "rejected", Glyph::Error,
            m_document.stage().rest()
                ? tr("%1 could not be opened, for the reasons under Problems. The scene below is as it was.").arg(name)
                : tr("%1 could not be opened, for the reasons under Problems.").arg(name));
    } else if (m_document.stage().rest()) {
        measure();
        checkTextures();
    }
}

/// The figure in a question should be the inspector's, which costs a pass over vertices.
void Advice::measure() {
    const EvaluationPtr& scene = m_document.stage().rest();
    m_measuring.cancel();
    if (!suggestUnitScale(scene->sceneBox())) {
        checkSpace(scene->sceneBox(), true);
        return;
    }
    m_notices.withdraw("unlikelySize");
    m_notices.withdraw("unlikelyAxes");
    m_measuring.start([this, scene](const Progress&) {
        return [this, box = scene->tightSceneBox()] {
            checkSpace(box, true);
            if (m_document.history().index() > 0)
                checkSpace(m_document.stage().rest()->sceneBox(), false);
        };
    });
}

/// A question is asked once, as the scene arrives, and withdrawn when an edit has answered it.
void Advice::checkSpace(const Box& box, bool mayAsk) {
    Stage* stage = &m_document.stage();
    const auto fix = [this, stage](const char* topic, const Edit& edit) {
        return [this, stage, topic, edit] {
            m_notices.withdraw(topic);
            Q_EMIT stage->editRequested(edit);
            Q_EMIT stage->framingRequested(stage->visibleBox());
        };
    };
    if (const std::optional<SizeHint> hint = suggestUnitScale(box); !hint) {
        m_notices.withdraw("unlikelySize");
    } else if (mayAsk) {
        const glm::dvec3 size = box.size() * hint->unitScale;
        const QString label = tr("Make It %1").arg(toQt(lengthText(std::max({size.x, size.y, size.z}))));
        m_notices.post("unlikelySize", Glyph::Info, toQt(hint->message),
                       {{label, fix("unlikelySize", unitScaleEdit(hint->unitScale))},
                        {tr("Show a Person"), m_commands.showFigure}});
    }
    if (!standsOnZ(box)) {
        m_notices.withdraw("unlikelyAxes");
    } else if (mayAsk) {
        m_notices.post("unlikelyAxes", Glyph::Info, tr("This scene seems to lie on its back: was it made with Z up?"),
                       {{tr("Turn Upright"), fix("unlikelyAxes", uprightEdit())}});
    }
}

void Advice::checkTextures(const QString& preface) {
    m_missingTextures = m_document.missingTextureCount();
    m_notices.withdraw("missingTextures");
    if (m_missingTextures > 0) {
        m_notices.post("missingTextures", Glyph::Warning,
                       preface + tr("%1 missing.").arg(toQt(counted(m_missingTextures, "texture is", "textures are"))),
                       {{tr("Find in Folder…"), m_commands.relinkTextures}});
    }
}

} // namespace cgscene
