#pragma once

#include <QCoreApplication>

#include <functional>

namespace cgscene {

class Notices;
class SceneDocument;

/// Says above the viewport what is likely wrong with a delivery, and offers the fix.
class Advice : public QObject {
    Q_DECLARE_TR_FUNCTIONS(cgscene::Advice)

public:
    /// What an answer can ask of the workbench.
    struct Commands {
        std::function<void()> showFigure;
        std::function<void()> relinkTextures;
    };

    Advice(SceneDocument& document, Notices& notices, Commands commands, QObject* parent);

private:
    void afterAttempt();
    void checkSpace(bool mayAsk);
    void checkTextures(const QString& preface = {});

    SceneDocument& m_document;
    Notices& m_notices;
    Commands m_commands;
    int m_missingTextures = 0;
};

} // namespace cgscene
