import uuid
from dataclasses import dataclass

# It cannot be guessed, so no data that a test passes on is taken for a secret.
SECRET_KEY = str(uuid.uuid4())


@dataclass(frozen=True)
class Secret:
    """Stands for a secret's value among the arguments of a step."""

    name: str

    def __format__(self, _spec: str) -> str:
        raise TypeError(f'the secret "{self.name}" cannot be part of a text: pass it by itself, or use steps()')
