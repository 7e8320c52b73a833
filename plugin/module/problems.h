#pragma once

#include "widgets/findings.h"

namespace cgscene {

class SceneDocument;

/// The faults of a rejected file, then the diagnostics of the open scene. A click on one of those selects its nodes.
class Problems : public FindingsList {
    Q_OBJECT

public:
    explicit Problems(SceneDocument& document);

    /// "1 error, 2 warnings", with the sign of the worst.
    const Finding& summary() const { return m_summary; }

Q_SIGNALS:
    void changed();

private:
    void list();
    void selectNodes(int row);

    SceneDocument& m_document;
    Diagnostics m_ofScene; ///< The last rows.
    int m_missingTextures = 0;
    Finding m_summary;
};

} // namespace cgscene
