"""A case's questions as users get them back."""

from dataclasses import asdict, dataclass
from typing import Any

from kairos_kg.model.errors import KairosError
from kairos_kg.model.questions import Question, Questions
from kairos_kg.views.text import lines_of


@dataclass(frozen=True)
class QuestionList:
    """The best of each kind, and how many of each the case has in all."""

    case: str
    answered: tuple[Question, ...]
    open: tuple[Question, ...]
    all_answered: int
    all_open: int

    @classmethod
    def of(cls, case: str, found: Questions, top: int) -> "QuestionList":
        if top < 1:
            raise KairosError(f"top is at least 1, and {top} is not")
        answered = tuple(each for each in found.questions if each.answer)
        unanswered = tuple(each for each in found.questions if not each.answer)
        return cls(case, answered[:top], unanswered[:top], len(answered), len(unanswered))

    def json(self) -> dict[str, Any]:
        return {
            "case": self.case,
            "questions": [_json(each) for each in self.answered],
            "open": [_json(each) for each in self.open],
            "total": {"questions": self.all_answered, "open": self.all_open},
        }

    def text(self) -> str:
        lines = [_heading("Questions across sentences", len(self.answered), self.all_answered)]
        for each in self.answered:
            lines += ["", f"{each.rank:3}. {each.name} [{each.basis}]", f"     {each.answer}"]
            lines += [
                f"       {s.document}:{s.start}-{s.end}  {' '.join(s.text.split())}"
                for s in each.evidence
            ]
        lines += ["", _heading("Open questions", len(self.open), self.all_open)]
        lines += [""] * bool(self.open)
        return lines_of([*lines, *(f"{q.rank:3}. {q.name} [{q.basis}]" for q in self.open)])


def _heading(title: str, shown: int, total: int) -> str:
    if not total:
        return f"{title}: none"
    return (
        f"{title}: {shown} of {total:,}; --top gives more" if shown < total else f"{title}: {total}"
    )


def _json(question: Question) -> dict[str, Any]:
    return {
        "question": question.name,
        "answer": question.answer or None,
        "basis": str(question.basis),
        "score": question.score,
        "about": list(question.about),
        "evidence": [asdict(each) for each in question.evidence],
    }
