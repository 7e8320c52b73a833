#pragma once

#include "support/paths.h"
#include "support/scenes.h"

namespace cgscene::test {

struct Measures {
    double area = 0;
    double volume = 0; ///< Positive where closed surfaces face outward.
};

inline Measures measure(const Evaluation& evaluation) {
    Measures sum;
    const auto add = [&](const Primitive& primitive, const Affine& placement) {
        for (std::size_t i = 0; primitive.topology == Topology::Triangles && i < primitive.indices.size(); i += 3) {
            const auto at = [&](int corner) {
                return transformPoint(placement, primitive.positions[primitive.indices[i + corner]]);
            };
            sum.area += glm::length(glm::cross(at(1) - at(0), at(2) - at(0))) / 2;
            sum.volume += glm::dot(at(0), glm::cross(at(1), at(2))) / (isMirrored(placement) ? -6 : 6);
        }
    };
    for (int node = 0; node < evaluation.nodeCount(); ++node) {
        const auto& [mesh, placements] = evaluation.drawing(node);
        for (std::size_t i = 0; mesh && i < mesh->primitives().size(); ++i) {
            for (const Affine& placement : placements)
                add(mesh->primitives()[i], placement);
        }
    }
    return sum;
}

inline Imported loadText(std::string_view fileName, std::string_view content) {
    const Scratch scratch;
    return load(scratch.write(fileName, content));
}

inline const Primitive& firstPrimitive(const Imported& imported) {
    return imported.evaluation->scene().meshes[0]->primitives()[0];
}

/// "code@line" for each error and warning.
inline QByteArray complaints(const Imported& imported) {
    QByteArrayList found;
    for (const Diagnostic& diagnostic : imported.diagnostics) {
        if (diagnostic.severity != Severity::Info)
            found << fmt::format("{}@{}", codeName(diagnostic.code), diagnostic.line).c_str();
    }
    return found.join(' ');
}

/// The text as editors save it: with other line ends, byte order marks and encodings, and tabs.
inline std::vector<std::string> savedAgain(const QByteArray& text) {
    const QString wide = QChar(0xfeff) + QString::fromUtf8(text).replace("\n", "\r\n");
    return {QByteArray(text).replace("\n", "\r\n").toStdString(),
            QByteArray(text).replace('\n', '\r').toStdString(),
            QByteArray(text).replace(' ', '\t').toStdString(),
            QByteArray(text).replace("\n", " \n\n  ").toStdString(),
            text.trimmed().toStdString(),
            text.toUpper().toStdString(),
            ("\xef\xbb\xbf" + text).toStdString(),
            (text + '\x1a').toStdString(),
            std::string(reinterpret_cast<const char*>(wide.utf16()), 2 * wide.size())};
}

} // namespace cgscene::test

#define QVERIFY_OPENED(imported) QVERIFY2((imported).evaluation, cgscene::test::describe((imported).diagnostics))
