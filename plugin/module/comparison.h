#pragma once

#include "scene/compare.h"
#include "scenedocument.h"

#include <QTimer>
#include <QWidget>

class QLabel;

namespace cgscene {

class FindingsList;

/// Compare With: another file as a ghost in the viewport, and the list of what it changes, kept up through edits.
class Comparison : public QWidget {
    Q_OBJECT

public:
    explicit Comparison(SceneDocument& document);

    void compareWith(const QString& file);
    void end();

Q_SIGNALS:
    void ended();

private:
    void compareAgain();
    void list(std::vector<Difference> differences);
    void frame(int row);

    SceneDocument& m_document;
    Stage& m_stage;
    QString m_otherName;
    const Format* m_otherFormat = nullptr;
    std::vector<Difference> m_differences;
    QLabel* m_summary;
    FindingsList* m_list;
    QTimer m_editing;
    Task m_reading;
    Task m_comparing;
};

} // namespace cgscene
