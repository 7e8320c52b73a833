#pragma once

#include <QCoreApplication>
#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;

namespace cgscene {

class OutlineView;
class Stage;

/// The hierarchy with its search field and badge filter.
class Outliner : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(cgscene::Outliner)

public:
    explicit Outliner(Stage& stage);

    void startSearch();
    /// Every node while nothing is searched for.
    void selectMatches();
    void renameSelection();

    QSize sizeHint() const override { return {330, 400}; }

private:
    void filter();
    void showMatchCount();

    Stage& m_stage;
    QLineEdit* m_search;
    QComboBox* m_badge;
    OutlineView* m_view;
    QLabel* m_count;
};

} // namespace cgscene
