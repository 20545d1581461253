//! The model client as the agents of one class see it.

use mockless_agents::Model;
use mockless_agents::model::{Answer, Question, Silence};
use mockless_llm::{Client, LlmError, Prompt};
use mockless_model::ClassName;

pub struct ModelFor<'a, 'c> {
    pub client: &'a Client<'c>,
    pub class: &'a ClassName,
}

impl Model for ModelFor<'_, '_> {
    fn ask(&self, question: &Question) -> Result<Answer, Silence> {
        let prompt = Prompt {
            subject: self.class.binary(),
            step: question.step.to_owned(),
            system: question.system.to_owned(),
            text: question.text.to_owned(),
            cache_text: Some(question.gist.to_owned()),
            temperature: question.temperature,
        };
        match self.client.ask(&prompt) {
            Ok(reply) => Ok(Answer {
                text: reply.text,
                is_cut_short: reply.cut_short,
                is_cached: reply.cached,
                input_tokens: reply.usage.input,
                output_tokens: reply.usage.output,
                is_estimate: reply.usage.estimated,
            }),
            Err(LlmError::Overflow(_)) => Err(Silence::TooLong),
            Err(LlmError::Failed(why)) => Err(Silence::Failed(why)),
            Err(LlmError::Stopped(_) | LlmError::Cancelled) => Err(Silence::Ended),
        }
    }
}
