"""The table of a model's error on each response."""

import pandas as pd

from softcombi_gui.ui.kit.tables import FrameModel, FrameView

TIPS = {
    "MSE": "The mean squared error, on results that the model had not seen.",
    "RMSE": "The typical error, in the response's own units.",
    "MAE": "The mean absolute error.",
    "R²": "1 is perfect, and 0 is no better than guessing the average.",
    "Tested": "How many results were held out and predicted.",
}


class ErrorTable(FrameView):
    """As tall as its rows, up to three."""

    def __init__(self) -> None:
        super().__init__(FrameModel(digits=3))
        self.table.tips = TIPS
        self.setAccessibleName("Errors")
        self.hide()

    def set_frame(self, frame: pd.DataFrame) -> None:
        super().set_frame(frame)
        self.fit_height(3)
        self.setVisible(len(frame) > 0)
