#pragma once

#include "details.h"
#include "task.h"

#include <QCoreApplication>
#include <QTimer>
#include <QWidget>

class QLabel;
class QLineEdit;
class QTreeWidget;

namespace cgscene {

class Stage;

/// The selected node's name and local transform, to edit, above all else that is known of it or of the scene.
class Inspector : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(cgscene::Inspector)

public:
    explicit Inspector(Stage& stage);

    QSize sizeHint() const override { return {320, 400}; }

private:
    enum Part { Position, Rotation, Scale };

    QWidget* makeForm();
    void refresh();
    void showNumbers();
    void commitNumber(Part part, int axis);
    void gatherDetails();
    void showDetails(const Details& details);

    Stage& m_stage;
    int m_node = -1;
    std::array<glm::dvec3, 3> m_values{}; ///< By part, unrounded.
    QLabel* m_title;
    QLineEdit* m_name;
    std::array<std::array<QLineEdit*, 3>, 3> m_fields{};
    QWidget* m_form;
    QTreeWidget* m_details;
    QTimer m_detailsDue;
    Task m_gathering;
};

} // namespace cgscene
