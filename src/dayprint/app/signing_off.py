"""A participant's sign-off, which ends their review."""

from fastapi import APIRouter

from dayprint.app.photo_edits import Confirmation
from dayprint.app.questions import ask
from dayprint.app.visit import Reply, Visiting
from dayprint.report.words import count

router = APIRouter()


@router.post("/sign-off")
def sign_off(visit: Visiting, asked: Confirmation) -> Reply:
    """It covers the photos that the list of days had. Any that came since stay held."""
    review, waiting = visit.review, set(visit.study.awaiting_review(wearer=visit.wearer))
    if not asked.confirmed or review.offered is None:
        review.offered = waiting if review.listed is None else waiting & review.listed
    if asked.confirmed:
        visit.study.sign_off(wearer=visit.wearer, shown=review.offered)
        review.offered = None
        return visit.done("Thank you. Your review is recorded.")
    later = visit.study.wearers().filter(wearer=visit.wearer)["held"].item() - len(review.offered)
    left = count(visit.table("photos").height - later, "photo")
    about = f"You agree that the study may use what is left: {left}."
    if later:
        about += f" That is without {count(later, 'photo')} that you could not be shown yet."
    return ask("Sign off?", f"{about}\nYou can still forget photos afterwards.", "Sign off")
