#pragma once

#include <QCoreApplication>
#include <QStatusBar>

class QLabel;
class QProgressBar;
class QToolButton;

namespace cgscene {

class Problems;
class SceneDocument;

/// The size of the scene and a summary of its problems, or else how far a file has been opened.
class StatusBar : public QStatusBar {
    Q_DECLARE_TR_FUNCTIONS(cgscene::StatusBar)

public:
    StatusBar(SceneDocument& document, Problems& problems, QAction& toggleProblems);

private:
    void refresh();

    SceneDocument& m_document;
    Problems& m_problems;
    QLabel* m_status;
    QProgressBar* m_progress;
    QToolButton* m_cancel;
    QToolButton* m_verdict;
};

} // namespace cgscene
