"""The errors that bad input causes. Each message names the cause."""


class BodyrepError(ValueError):
    """Input that bodyrep cannot use. Nothing that was learned has changed."""


class SettingError(BodyrepError):
    pass


class ImageError(BodyrepError):
    pass


class JointError(BodyrepError):
    pass


class SkinError(BodyrepError):
    pass


class SpeechError(BodyrepError):
    pass


class RecordingError(BodyrepError):
    pass


class ModelFileError(BodyrepError):
    pass
