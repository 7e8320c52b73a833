#pragma once

#include "icons.h"
#include "scene/diagnostic.h"

#include <QTableView>

#include <functional>

namespace cgscene {

/// A row of a list of problems, differences, losses or converted files.
struct Finding {
    Glyph glyph;
    QString message;
    QString tag; ///< A code or a place, shown small beside it.
};

Finding findingOf(const Diagnostic& diagnostic);

class FindingsList : public QTableView {
    Q_OBJECT

public:
    /// The placeholder is shown while there are no rows.
    FindingsList(const char* name, QString placeholder = {});

    /// Rows are asked for as they come into view.
    void setFindings(int count, std::function<Finding(int row)> findingAt);
    void setFindings(std::vector<Finding> findings);

    QSize sizeHint() const override { return {500, 110}; }

Q_SIGNALS:
    void chosen(int row);

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    class Model;

    Model* m_model;
    QString m_placeholder;
};

} // namespace cgscene
