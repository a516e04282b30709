// The route that reads a seat's conversation.
import { Conversation, ConversationQuery } from "../core/api/conversation";
import { conversationOf } from "../engine/conversation/view";
import { type Route, route } from "./route";

export const CONVERSATION_ROUTES: Route[] = [
  route(
    "GET /runs/:run/seats/:seat/conversation",
    "What an agent was told and said, its calls and its claims; with `after`, only what has changed",
    { takes: ConversationQuery, gives: Conversation },
    ({ engine, target, input }) => conversationOf(engine, target, input),
  ),
];
