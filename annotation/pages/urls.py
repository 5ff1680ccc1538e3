from django.contrib.auth.views import LogoutView
from django.urls import path, re_path

from annotation.models.base import ID_PATTERN
from annotation.pages import (
    accounts,
    amending,
    announcements,
    audit,
    bulk_changes,
    editor,
    imports,
    items,
    jobs,
    languages,
    list_imports,
    notices,
    second_step,
    settings,
    signing_in,
    source_corrections,
    sources,
    team,
    translating,
    versions,
)
from annotation.projects.configuration import TABLES

urlpatterns = [
    path("login/", signing_in.sign_in, name="login"),
    path("login/code/", signing_in.enter_code, name="login_code"),
    path("logout/", LogoutView.as_view(), name="logout"),
    path("welcome/<slug:secret>/", accounts.welcome, name="welcome"),
    path("account/", accounts.account, name="account"),
    path("account/language/", languages.language_page, name="language"),
    path("account/second-step/", second_step.second_step_page, name="second_step"),
    path("account/tokens/<int:pk>/revoke/", accounts.revoke_token, name="revoke_token"),
    path("p/<slug:slug>/guidelines/", settings.guidelines_page, name="guidelines"),
    path(
        "p/<slug:slug>/guidelines/since/<int:version>/", settings.guideline_changes, name="guideline_changes"
    ),
    path("p/<slug:slug>/notices/", notices.notice_list, name="notices"),
    path("p/<slug:slug>/announcements/", announcements.announcement_list, name="announcements"),
    path("p/<slug:slug>/announcements/<int:pk>/", announcements.announcement_page, name="announcement"),
    path("p/<slug:slug>/settings/audit/", audit.event_list, name="audit_log"),
    path("p/<slug:slug>/settings/jobs/", jobs.job_list, name="jobs"),
    path("jobs/<int:pk>/retry/", jobs.retry, name="retry_job"),
    path("p/<slug:slug>/settings/", settings.general, name="settings"),
    path("p/<slug:slug>/settings/guidelines/", settings.edit_guidelines, name="edit_guidelines"),
    path("p/<slug:slug>/settings/languages/", versions.version_list, name="versions"),
    path(
        "p/<slug:slug>/settings/languages/<slug:language>/<slug:subject>/<int:pk>/",
        versions.edit_version,
        name="edit_version",
    ),
    path("p/<slug:slug>/people/", team.people, name="people"),
    path("p/<slug:slug>/people/invitations/", team.invitations, name="invitations"),
    path("p/<slug:slug>/people/<int:pk>/status/", team.member_status, name="member_status"),
    path("p/<slug:slug>/people/<int:pk>/link/", team.password_link, name="password_link"),
    path("p/<slug:slug>/sources/", sources.source_list, name="sources"),
    path("p/<slug:slug>/sources/new/", sources.new_source, name="new_source"),
    path("sources/<slug:public_id>/", sources.source_page, name="source"),
    path("sources/<slug:public_id>/correct/", source_corrections.correct_source, name="correct_source"),
    path("p/<slug:slug>/write/", editor.write, name="write"),
    re_path(rf"^p/(?P<slug>[-\w]+)/write/(?P<public_id>{ID_PATTERN})/$", editor.editor, name="editor"),
    path("p/<slug:slug>/translate/", items.take_translation, name="take_translation"),
    path("p/<slug:slug>/items/", items.item_list, name="items"),
    path("items/<slug:public_id>/", items.item_page, name="item"),
    path("items/<slug:public_id>/fault/", translating.fault, name="report_fault"),
    path("items/<slug:public_id>/amend/", amending.amend, name="amend"),
    path("p/<slug:slug>/items/changes/", bulk_changes.bulk_change, name="bulk_change"),
    path("changes/<int:pk>/", bulk_changes.outcome, name="bulk_change_outcome"),
    path("p/<slug:slug>/settings/terms/<int:pk>/merge/", bulk_changes.merge_term, name="merge_term"),
    path("p/<slug:slug>/imports/", imports.upload, name="imports"),
    path("imports/<int:pk>/", imports.batch_page, name="import"),
    path("p/<slug:slug>/imports/lists/", list_imports.upload, name="import_list"),
    path("p/<slug:slug>/imports/people/", list_imports.confirm_people, name="import_people"),
    path("imports/lists/<int:pk>/", list_imports.outcome, name="import_list_outcome"),
    path("jobs/<int:pk>/", jobs.job_progress, name="job"),
]
for table in TABLES:
    route, options = f"p/<slug:slug>/settings/{table.name}/", {"table": table}
    urlpatterns += [
        path(route, settings.table_page, options, name=table.name),
        path(f"{route}<int:pk>/", settings.table_page, options, name=f"{table.name}_row"),
    ]
