#include "problems.h"

#include "scenedocument.h"
#include "widgets/display.h"

#include <QFileInfo>

#include <algorithm>
#include <unordered_set>

namespace cgscene {
namespace {

Finding summarise(const std::vector<Finding>& findings) {
    Finding summary{Glyph::Verified};
    QStringList parts;
    for (const auto& [glyph, one, many] : {std::tuple{Glyph::Error, tr("error"), tr("errors")},
                                           {Glyph::Warning, tr("warning"), tr("warnings")},
                                           {Glyph::Info, tr("note"), tr("notes")}}) {
        if (const auto count = std::ranges::count(findings, glyph, &Finding::glyph); count > 0) {
            parts.append(toQt(counted(count, one, many)));
            summary.glyph = std::min(summary.glyph, glyph);
        }
    }
    summary.message = parts.isEmpty() ? QObject::tr("No problems") : parts.join(QObject::tr(", "));
    return summary;
}

Diagnostics worstFirst(Diagnostics diagnostics) {
    std::ranges::stable_sort(diagnostics, {}, &Diagnostic::severity);
    return diagnostics;
}

/// A flag for each mesh: whether it uses a texture that cannot be shown and that the message quotes.
std::vector<bool> meshesWithTexture(const Scene& scene, const std::string& message) {
    const auto quotes = [&](const std::string& name) { return message.find('"' + name + '"') != std::string::npos; };
    std::vector<bool> quoted;
    for (const Image& image : scene.images)
        quoted.push_back(!image.pixels && (quotes(image.path) || quotes(image.name)));
    const auto isQuoted = [&](const Texture& texture) { return texture && quoted[texture.image]; };
    std::vector<bool> flags;
    for (const MeshPtr& mesh : scene.meshes) {
        flags.push_back(std::ranges::any_of(mesh->primitives(), [&](const Primitive& part) {
            return part.material >= 0 && std::ranges::any_of(scene.materials[part.material].textures, isQuoted);
        }));
    }
    return flags;
}

/// The nodes that it named when the file was read, wherever edits have put them, or the ones that wear its texture.
std::vector<int> nodesOf(const Diagnostic& diagnostic, const Scene& scene) {
    const std::unordered_set<int> origins(diagnostic.nodes.begin(), diagnostic.nodes.end());
    const std::vector<bool> meshes = meshesWithTexture(scene, diagnostic.message);
    std::vector<int> nodes;
    for (int node = 0; node < scene.nodeCount(); ++node) {
        if (origins.contains(scene.origins[node]) || (scene.meshIndices[node] >= 0 && meshes[scene.meshIndices[node]]))
            nodes.push_back(node);
    }
    return nodes;
}

} // namespace

Problems::Problems(SceneDocument& document) : FindingsList("problems", tr("No problems")), m_document(document) {
    setAccessibleName(tr("Problems"));
    connect(this, &FindingsList::chosen, this, &Problems::selectNodes);
    connect(&document, &SceneDocument::attempted, this, &Problems::list);
    connect(&document.stage(), &Stage::sceneChanged, this, [this](Stage::Arrival arrival) {
        if (arrival == Stage::Arrival::Edited && m_missingTextures != m_document.missingTextureCount())
            list();
    });
    list();
}

void Problems::list() {
    std::vector<Finding> findings;
    if (const auto& rejected = m_document.rejected()) {
        for (const Diagnostic& diagnostic : worstFirst(rejected->diagnostics)) {
            Finding& finding = findings.emplace_back(findingOf(diagnostic));
            if (!rejected->file.isEmpty())
                finding.tag = tr("%1: %2").arg(QFileInfo(rejected->file).fileName(), finding.tag);
        }
    }
    m_ofScene = worstFirst(m_document.problems());
    for (const Diagnostic& diagnostic : m_ofScene) {
        // Worded for the command line.
        findings.emplace_back(findingOf(diagnostic))
            .message.replace(". --scene ", QObject::tr(". File > Open Scene of the File "));
    }
    m_missingTextures = m_document.missingTextureCount();
    m_summary = summarise(findings);
    setFindings(std::move(findings));
    Q_EMIT changed();
}

void Problems::selectNodes(int row) {
    const int index = row - (model()->rowCount() - int(m_ofScene.size()));
    if (index < 0)
        return;
    Stage& stage = m_document.stage();
    if (const std::vector<int> nodes = nodesOf(m_ofScene[index], stage.rest()->scene()); !nodes.empty())
        stage.select(nodes);
}

} // namespace cgscene
