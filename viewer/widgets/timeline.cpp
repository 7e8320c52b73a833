#include "timeline.h"

#include "display.h"
#include "icons.h"
#include "stage.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QSlider>
#include <QToolButton>

#include <numeric>

namespace cgscene {

Timeline::Timeline(Stage& stage)
    : m_stage(stage), m_play(new QToolButton), m_clip(new QComboBox), m_slider(new QSlider(Qt::Horizontal)),
      m_time(plainLabel()) {
    m_play->setObjectName("playButton");
    m_play->setAutoRaise(true);
    m_play->setToolTip(tr("Play or pause (Space)"));
    m_play->setAccessibleName(tr("Play or pause"));
    m_clip->setObjectName("clip");
    m_clip->setAccessibleName(tr("Clip"));
    m_clip->setMinimumContentsLength(14);
    m_clip->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_slider->setObjectName("time");
    m_slider->setAccessibleName(tr("Time"));
    m_slider->setSingleStep(40);
    m_slider->setPageStep(250);
    m_time->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_time->setMinimumWidth(fontMetrics().horizontalAdvance(QStringLiteral("00.00 / 00.00 s")));
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(2, 3, 6, 3);
    layout->addWidget(m_play);
    layout->addWidget(m_clip);
    layout->addWidget(m_slider, 1);
    layout->addWidget(m_time);

    m_ticks.setInterval(16);
    connect(&m_ticks, &QTimer::timeout, this,
            [this] { m_slider->setValue(int((m_slider->value() + m_clock.restart()) % (m_slider->maximum() + 1))); });
    connect(m_play, &QToolButton::clicked, this, &Timeline::togglePlaying);
    connect(m_clip, &QComboBox::currentIndexChanged, this, &Timeline::chooseClip);
    connect(m_slider, &QSlider::sliderPressed, this, [this] { setPlaying(false); });
    connect(m_slider, &QSlider::valueChanged, this, [this] {
        leaveRestPose();
        pose();
    });
    connect(&stage, &Stage::sceneChanged, this, [this](Stage::Arrival arrival) {
        if (arrival != Stage::Arrival::Edited)
            listClips();
    });
    listClips();
}

void Timeline::listClips() {
    const Table<Animation> clips = m_stage.rest() ? m_stage.rest()->scene().animations : Table<Animation>();
    const QSignalBlocker quietClip(m_clip), quietSlider(m_slider);
    m_clip->clear();
    m_clip->addItem(tr("Rest pose"));
    for (int clip = 0; clip < clips.size(); ++clip)
        m_clip->addItem(clips[clip].name.empty() ? tr("Clip %1").arg(clip) : toQt(clips[clip].name));
    if (clips.size() > 1)
        m_clip->addItem(tr("All clips"));
    m_slider->setValue(0);
    m_time->clear();
    setPlaying(false);
    setHidden(clips.empty());
}

std::vector<int> Timeline::chosenClips() const {
    const int choice = m_clip->currentIndex(), count = m_stage.rest()->scene().animations.size();
    std::vector<int> clips(choice > count ? count : std::min(choice, 1));
    std::iota(clips.begin(), clips.end(), choice > count ? 0 : choice - 1);
    return clips;
}

void Timeline::chooseClip() {
    constexpr double longestSeconds = 1e6;
    const QSignalBlocker quiet(m_slider);
    double duration = 0;
    for (const int clip : chosenClips())
        duration = std::max(duration, m_stage.rest()->scene().animations[clip].duration());
    if (m_clip->currentIndex() == 0) {
        setPlaying(false);
        m_slider->setValue(0);
    } else {
        m_slider->setMaximum(int(std::ceil(1000 * std::min(duration, longestSeconds))));
    }
    pose();
}

void Timeline::leaveRestPose() {
    if (m_clip->currentIndex() == 0 && m_clip->count() > 1)
        m_clip->setCurrentIndex(1);
}

void Timeline::togglePlaying() {
    leaveRestPose();
    setPlaying(!m_ticks.isActive() && m_stage.isPosed());
}

void Timeline::setPlaying(bool playing) {
    m_play->setIcon(icon(playing ? Glyph::Pause : Glyph::Play));
    m_clock.start();
    if (playing)
        m_ticks.start();
    else
        m_ticks.stop();
}

void Timeline::pose() {
    const double time = m_slider->value() / 1000.0;
    m_stage.setPose({chosenClips(), time});
    const QLocale locale;
    const QString text =
        tr("%1 / %2 s").arg(locale.toString(time, 'f', 2), locale.toString(m_slider->maximum() / 1000.0, 'f', 2));
    m_time->setText(m_stage.isPosed() ? text : QString());
}

void Timeline::hideEvent(QHideEvent*) {
    setPlaying(false);
}

} // namespace cgscene
