#include "notices.h"

#include "display.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QToolButton>

namespace cgscene {
namespace {

class Strip : public QWidget {
public:
    explicit Strip(Glyph glyph) : m_glyph(glyph) {}

protected:
    void paintEvent(QPaintEvent*) override {
        const int hue = m_glyph == Glyph::Error ? 2 : m_glyph == Glyph::Warning ? 42 : 205;
        QPainter painter(this);
        painter.fillRect(rect().adjusted(0, 0, 0, -1), QColor::fromHsl(hue, 230, 130, 50));
        icon(m_glyph).paint(&painter, {8, 0, 16, height()});
    }

private:
    Glyph m_glyph;
};

} // namespace

Notices::Notices() {
    auto* strips = new QVBoxLayout(this);
    strips->setContentsMargins({});
    strips->setSpacing(0);
}

void Notices::post(const char* topic, Glyph glyph, const QString& text, const std::vector<Answer>& answers) {
    withdraw(topic);
    auto* strip = new Strip(glyph);
    strip->setObjectName(topic);
    auto* row = new QHBoxLayout(strip);
    row->setContentsMargins(32, 4, 4, 5);
    QLabel* label = plainLabel(text);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    row->addWidget(label, 1);
    for (const Answer& answer : answers) {
        auto* button = new QPushButton(answer.label);
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, answer.act);
        row->addWidget(button);
    }
    auto* close = new QToolButton;
    close->setIcon(icon(Glyph::Close));
    close->setAutoRaise(true);
    close->setToolTip(QObject::tr("Dismiss"));
    close->setAccessibleName(close->toolTip());
    connect(close, &QToolButton::clicked, this, [this, topic] { withdraw(topic); });
    row->addWidget(close);
    layout()->addWidget(strip);
    strip->show();
}

void Notices::withdraw(const char* topic) {
    // Deleted later, since one of its own buttons may be what asks for this.
    if (auto* strip = findChild<QWidget*>(QLatin1String(topic), Qt::FindDirectChildrenOnly)) {
        strip->setObjectName("");
        strip->hide();
        strip->deleteLater();
    }
}

} // namespace cgscene
