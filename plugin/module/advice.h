#pragma once

#include "widgets/task.h"

#include <QCoreApplication>

namespace cgscene {

class Notices;
class SceneDocument;
struct Box;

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
    void measure();
    void checkSpace(const Box& box, bool mayAsk);
    void checkTextures(const QString& preface = {});

    SceneDocument& m_document;
    Notices& m_notices;
    Commands m_commands;
    int m_missingTextures = 0;
    Task m_measuring;
};

} // namespace cgscene
