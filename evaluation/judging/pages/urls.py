from django.urls import path

from evaluation.judging.pages import judgings, rating

urlpatterns = [
    path("p/<slug:slug>/judgings/", judgings.judging_list, name="judgings"),
    path("p/<slug:slug>/judgings/new/<str:name>/", judgings.new_judging, name="new_judging"),
    path("judgings/<int:pk>/", judgings.judging_page, name="judging"),
    path("judgings/<int:pk>/replies/", judgings.reply_list, name="judged_replies"),
    path("claims/<int:pk>/rating/", rating.rating_page, name="rate_reply"),
]
