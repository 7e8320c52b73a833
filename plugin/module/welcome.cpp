#include "welcome.h"

#include "dialogs.h"
#include "widgets/display.h"
#include "widgets/icons.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QPushButton>

namespace cgscene {

QWidget* makeWelcomePage(const std::function<void()>& browse, const std::function<void(const QString&)>& open) {
    auto* page = new QWidget;
    page->setObjectName("welcome");
    auto* layout = new QVBoxLayout(page);
    const auto add = [layout](QWidget* widget) { layout->addWidget(widget, 0, Qt::AlignHCenter); };
    const auto addButton = [&](const QString& label, const std::function<void()>& act) {
        auto* button = new QPushButton(label);
        button->setAutoDefault(false);
        QObject::connect(button, &QPushButton::clicked, page, act);
        add(button);
        return button;
    };
    const auto addFaint = [&](const QString& text) {
        QLabel* label = plainLabel(text);
        label->setForegroundRole(QPalette::PlaceholderText);
        add(label);
    };

    layout->addStretch(2);
    QLabel* heading = plainLabel(QObject::tr("Drop a 3D scene here"));
    QFont large = heading->font();
    large.setPointSizeF(large.pointSizeF() * 1.8);
    heading->setFont(large);
    add(heading);
    addFaint(QObject::tr("glTF, FBX, OBJ, COLLADA, STL, PLY and many more"));
    layout->addSpacing(12);
    QPushButton* browseButton = addButton(QObject::tr("Open…"), browse);
    browseButton->setIcon(icon(Glyph::Open));
    browseButton->setMinimumSize(140, 32);
    const QStringList recent = recentFiles().mid(0, 5);
    if (!recent.isEmpty()) {
        layout->addSpacing(20);
        addFaint(QObject::tr("Recent"));
    }
    for (const QString& file : recent) {
        const QString name = page->fontMetrics().elidedText(QFileInfo(file).fileName(), Qt::ElideMiddle, 280);
        QPushButton* button = addButton(plainMenuText(name), [open, file] { open(file); });
        button->setFlat(true);
        button->setToolTip(plainToolTip(file));
    }
    layout->addStretch(3);
    return page;
}

} // namespace cgscene
