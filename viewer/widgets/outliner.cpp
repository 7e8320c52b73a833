#include "outliner.h"

#include "display.h"
#include "icons.h"
#include "outlineview.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>

namespace cgscene {

Outliner::Outliner(Stage& stage)
    : m_stage(stage), m_search(new QLineEdit), m_badge(new QComboBox), m_view(new OutlineView(stage)),
      m_count(plainLabel()) {
    m_search->setObjectName("search");
    m_search->setPlaceholderText(tr("Search"));
    m_search->setAccessibleName(tr("Search"));
    m_search->setClearButtonEnabled(true);
    m_search->addAction(icon(Glyph::Search), QLineEdit::LeadingPosition);
    m_badge->setObjectName("badgeFilter");
    m_badge->setAccessibleName(tr("Filter by badge"));
    m_badge->addItem(tr("All nodes"));
    for (const Badge badge : allBadges)
        m_badge->addItem(icon(badgeGlyph(badge)), badgeName(badge));
    m_count->hide();

    auto* bar = new QHBoxLayout;
    bar->addWidget(m_search, 1);
    bar->addWidget(m_badge);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 2, 0, 2);
    layout->setSpacing(4);
    layout->addLayout(bar);
    layout->addWidget(m_view);
    layout->addWidget(m_count);
    setFocusProxy(m_view);

    auto* leaveSearch = new QAction(m_search);
    leaveSearch->setShortcut(Qt::Key_Escape);
    leaveSearch->setShortcutContext(Qt::WidgetShortcut);
    m_search->addAction(leaveSearch);
    connect(leaveSearch, &QAction::triggered, this, [this] {
        m_search->clear();
        m_view->setFocus();
    });
    connect(m_search, &QLineEdit::textChanged, this, &Outliner::filter);
    connect(m_search, &QLineEdit::returnPressed, this, [this] {
        if (m_view->rows().isFiltered())
            selectMatches();
        m_view->setFocus();
    });
    connect(m_badge, &QComboBox::currentIndexChanged, this, &Outliner::filter);
    connect(&stage, &Stage::sceneChanged, this, [this](Stage::Arrival arrival) {
        if (arrival == Stage::Arrival::Opened) {
            m_search->clear();
            m_badge->setCurrentIndex(0);
        }
        showMatchCount();
    });
}

void Outliner::filter() {
    const int choice = m_badge->currentIndex();
    m_view->rows().setFilter(m_search->text().trimmed(),
                             choice > 0 ? std::optional(allBadges[choice - 1]) : std::nullopt);
    m_view->scrollToTop();
    m_view->showSelection();
    showMatchCount();
}

void Outliner::showMatchCount() {
    const bool filtered = m_view->rows().isFiltered();
    m_count->setVisible(filtered);
    if (filtered)
        m_count->setText(toQt(counted(std::ssize(m_view->rows().matchingNodes()), "match", "matches")));
}

void Outliner::startSearch() {
    m_search->setFocus();
    m_search->selectAll();
}

void Outliner::selectMatches() {
    m_stage.select(m_view->rows().matchingNodes());
}

void Outliner::renameSelection() {
    m_view->setFocus();
    m_view->renameSelection();
}

} // namespace cgscene
