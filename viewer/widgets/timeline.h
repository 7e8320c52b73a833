#pragma once

#include <QCoreApplication>
#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

class QComboBox;
class QLabel;
class QSlider;
class QToolButton;

namespace cgscene {

class Stage;

/// Chooses a clip, plays it and scrubs it. Hidden for a scene without animation.
class Timeline : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(cgscene::Timeline)

public:
    explicit Timeline(Stage& stage);

    void togglePlaying();

protected:
    void hideEvent(QHideEvent* event) override;

private:
    void listClips();
    std::vector<int> chosenClips() const;
    void chooseClip();
    void leaveRestPose();
    void setPlaying(bool playing);
    void pose();

    Stage& m_stage;
    QToolButton* m_play;
    QComboBox* m_clip;
    QSlider* m_slider; ///< In milliseconds.
    QLabel* m_time;
    QTimer m_ticks;
    QElapsedTimer m_clock;
};

} // namespace cgscene
