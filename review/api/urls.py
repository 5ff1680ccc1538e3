from django.urls import path

from review.api import claims, item_actions, quality, samples

urlpatterns = [
    path("projects/<slug:slug>/claims/", claims.Claims.as_view(), name="api_claims"),
    path("claims/<int:pk>/answer/", claims.AnswerView.as_view(), name="api_answer"),
    path("claims/<int:pk>/verdict/", claims.GiveVerdict.as_view(), name="api_verdict"),
    path("claims/<int:pk>/skip/", claims.Skip.as_view(), name="api_skip"),
    path("projects/<slug:slug>/queues/", claims.Queues.as_view(), name="api_queues"),
    *item_actions.ACTION_ROUTES,
    path("items/<slug:public_id>/gold/", item_actions.MakeGold.as_view(), name="api_make_gold"),
    path("projects/<slug:slug>/gold/", item_actions.GoldItems.as_view(), name="api_gold"),
    path("projects/<slug:slug>/samples/", samples.Samples.as_view(), name="api_samples"),
    path("projects/<slug:slug>/samples/plan/", samples.SamplePlan.as_view(), name="api_sample_plan"),
    path("samples/<int:pk>/", samples.SampleDetail.as_view(), name="api_sample"),
    path("samples/<int:pk>/checks/", samples.SampleChecks.as_view(), name="api_sample_checks"),
    path("samples/<int:pk>/abandon/", samples.Abandon.as_view(), name="api_abandon_sample"),
    path("samples/<int:pk>/send-back/", samples.SendBack.as_view(), name="api_send_back"),
    path("projects/<slug:slug>/quality/", quality.Quality.as_view(), name="api_quality"),
    path("projects/<slug:slug>/quality/shortcuts/", quality.ShortcutsView.as_view(), name="api_shortcuts"),
    path("projects/<slug:slug>/quality/items/", quality.ItemsBehind.as_view(), name="api_quality_items"),
]
