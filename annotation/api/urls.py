from django.urls import path, re_path

from annotation.api import (
    accounts,
    activity,
    announcements,
    bulk_changes,
    imports,
    item_actions,
    items,
    jobs,
    list_imports,
    second_step,
    settings,
    sources,
    team,
    translating,
    versions,
)

urlpatterns = [
    path("ping/", accounts.Ping.as_view(), name="api_ping"),
    path("me/", accounts.Me.as_view(), name="api_me"),
    path("me/password/", accounts.Password.as_view(), name="api_password"),
    *second_step.ROUTES,
    path("me/tokens/", accounts.Tokens.as_view(), name="api_tokens"),
    path("me/tokens/<int:pk>/", accounts.Token.as_view(), name="api_token"),
    path("projects/<slug:slug>/", settings.ProjectDetail.as_view(), name="api_project"),
    path("projects/<slug:slug>/guidelines/", settings.Guidelines.as_view(), name="api_guidelines"),
    path(
        "projects/<slug:slug>/guidelines/since/<int:version>/",
        settings.GuidelineChanges.as_view(),
        name="api_guideline_changes",
    ),
    path("projects/<slug:slug>/versions/<slug:language>/", versions.Versions.as_view(), name="api_versions"),
    path("projects/<slug:slug>/notices/", activity.Notices.as_view(), name="api_notices"),
    path(
        "projects/<slug:slug>/announcements/", announcements.Announcements.as_view(), name="api_announcements"
    ),
    path(
        "projects/<slug:slug>/announcements/<int:pk>/readers/",
        announcements.Readers.as_view(),
        name="api_readers",
    ),
    path("projects/<slug:slug>/invitations/", team.Invitations.as_view(), name="api_invitations"),
    path("projects/<slug:slug>/audit/", activity.AuditLog.as_view(), name="api_audit"),
    *settings.TABLE_ROUTES,
    path("projects/<slug:slug>/members/", team.Members.as_view(), name="api_members"),
    path("projects/<slug:slug>/members/<int:pk>/", team.MemberView.as_view(), name="api_member"),
    path(
        "projects/<slug:slug>/members/<int:pk>/link/", team.PasswordLink.as_view(), name="api_password_link"
    ),
    path("projects/<slug:slug>/sources/", sources.Sources.as_view(), name="api_sources"),
    path("sources/<slug:public_id>/", sources.SourceDetail.as_view(), name="api_source"),
    path("sources/<slug:public_id>/relevance/", sources.Relevance.as_view(), name="api_relevance"),
    path("sources/<slug:public_id>/image/", sources.MissingPicture.as_view(), name="api_missing_picture"),
    re_path(
        r"^images/(?P<sha256>[0-9a-f]{64})/(?P<size>original|medium|small)/$",
        sources.PictureView.as_view(),
        name="image",
    ),
    path("projects/<slug:slug>/items/", items.Items.as_view(), name="api_items"),
    path("projects/<slug:slug>/items/bulk/", item_actions.Bulk.as_view(), name="api_bulk"),
    path("projects/<slug:slug>/items/changes/", bulk_changes.BulkChanges.as_view(), name="api_bulk_change"),
    path(
        "projects/<slug:slug>/items/changes/preview/", bulk_changes.Preview.as_view(), name="api_bulk_preview"
    ),
    path(
        "projects/<slug:slug>/terms/<int:pk>/merge/", bulk_changes.MergeTerm.as_view(), name="api_merge_term"
    ),
    path("items/<slug:public_id>/amend/", items.Amend.as_view(), name="api_item_amend"),
    path("projects/<slug:slug>/translations/", item_actions.Translations.as_view(), name="api_translations"),
    path("items/<slug:public_id>/", items.ItemDetail.as_view(), name="api_item"),
    path("items/<slug:public_id>/history/", items.HistoryView.as_view(), name="api_history"),
    path("items/<slug:public_id>/comments/", items.Comments.as_view(), name="api_comments"),
    path("items/<slug:public_id>/revisions/", items.Revisions.as_view(), name="api_revisions"),
    path("items/<slug:public_id>/suggestions/", translating.Suggestions.as_view(), name="api_suggestions"),
    *item_actions.ACTION_ROUTES,
    path("projects/<slug:slug>/imports/", imports.Batches.as_view(), name="api_imports"),
    path("projects/<slug:slug>/imports/template/", imports.Template.as_view(), name="import_template"),
    path("projects/<slug:slug>/imports/lists/", list_imports.Lists.as_view(), name="api_import_list"),
    path("imports/lists/<int:pk>/confirm/", list_imports.ConfirmList.as_view(), name="api_confirm_list"),
    path("imports/<int:pk>/", imports.BatchDetail.as_view(), name="api_import"),
    path("imports/<int:pk>/sheets/", imports.Sheets.as_view(), name="api_import_sheets"),
    path("imports/<int:pk>/findings/", imports.Findings.as_view(), name="api_import_findings"),
    path("imports/<int:pk>/findings/workbook/", imports.FindingsWorkbook.as_view(), name="import_workbook"),
    path("imports/<int:pk>/pictures/", imports.Pictures.as_view(), name="api_import_pictures"),
    *imports.STEP_ROUTES,
    path("projects/<slug:slug>/jobs/", jobs.Jobs.as_view(), name="api_jobs"),
    path("projects/<slug:slug>/workers/", jobs.Workers.as_view(), name="api_workers"),
    path("jobs/<int:pk>/retry/", jobs.Retry.as_view(), name="api_retry_job"),
    path("jobs/<int:pk>/", jobs.JobDetail.as_view(), name="api_job"),
]
