"""A picture that fills its place, and tells which of its pixels was clicked."""

import numpy as np
from PyQt5.QtCore import QRectF, QSize, Qt, pyqtSignal
from PyQt5.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PyQt5.QtWidgets import QSizePolicy, QWidget


class Picture(QWidget):
    clicked = pyqtSignal(float, float)
    """(0, 0) is the middle of the top left pixel."""

    def __init__(self, placeholder: str, hint: QSize) -> None:
        super().__init__()
        self.rgb: np.ndarray | None = None
        self._placeholder, self._hint = placeholder, hint
        self.setSizePolicy(QSizePolicy.Expanding, QSizePolicy.Expanding)
        self.setMinimumSize(120, 90)

    def draw(self, rgb: np.ndarray) -> None:
        self.rgb = np.ascontiguousarray(rgb)
        self.update()

    @property
    def area(self) -> QRectF:
        """Where in the widget the picture lies."""
        height, width = (1, 1) if self.rgb is None else self.rgb.shape[:2]
        scale = min(self.width() / width, self.height() / height)
        return QRectF((self.width() - scale * width) / 2, 0, scale * width, scale * height)

    def sizeHint(self) -> QSize:
        return self._hint

    def paintEvent(self, _: QPaintEvent | None) -> None:
        painter = QPainter(self)
        if (rgb := self.rgb) is None:
            painter.drawText(self.rect(), Qt.AlignCenter | Qt.TextWordWrap, self._placeholder)
        else:
            painter.setRenderHint(QPainter.SmoothPixmapTransform)
            painter.drawImage(self.area, QImage(rgb.data, *rgb.shape[1::-1], rgb.strides[0], QImage.Format_RGB888))

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        if event and self.rgb is not None and (area := self.area).contains(event.localPos()):
            offset = (event.localPos() - area.topLeft()) * (self.rgb.shape[1] / area.width())
            self.clicked.emit(offset.x() - 0.5, offset.y() - 0.5)
