from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("ingest", "0001_initial"), ("receipts", "0001_initial")]

    operations = [
        migrations.RunSQL("CREATE SEQUENCE ingest_arrival", "DROP SEQUENCE ingest_arrival"),
        migrations.RunSQL(
            [
                # Bodies are compressed already.
                "ALTER TABLE ingest_chunk ALTER body SET STORAGE EXTERNAL",
                "ALTER TABLE receipts_storedreceipt ALTER body SET STORAGE EXTERNAL",
                # Truncating a vacuumed queue would take a lock that ingest has to wait for.
                "ALTER TABLE ingest_duemark SET (autovacuum_vacuum_scale_factor = 0, vacuum_truncate = false)",
                # Room on each page lets the totals be updated in place.
                "ALTER TABLE receipts_daytotal SET (fillfactor = 70)",
                "ALTER TABLE receipts_payloadtotal SET (fillfactor = 70)",
            ],
            migrations.RunSQL.noop,
        ),
    ]
