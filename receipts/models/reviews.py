"""What people add to a run. It is tied to the run's id, so that a rejudge leaves it alone."""

from django.db import models

from receipts.models.projects import Project


class RunRemark(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    run_id = models.TextField(db_collation="C")
    author = models.TextField(blank=True)  # empty where there is no login
    written_at = models.DateTimeField(auto_now=True)

    class Meta:
        abstract = True


class Review(RunRemark):
    agrees = models.BooleanField()
    verdict = models.TextField()  # the machine's, when the review was made

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "run_id", "author"], name="one_review_an_author")]


class Note(RunRemark):
    text = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["project", "run_id"], name="note_by_run")]


class Pin(RunRemark):
    """Retention spares a pinned run."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "run_id"], name="pinned_once")]
