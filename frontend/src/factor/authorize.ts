import { type Input, type Operation, type Options, type Result, refused } from "../api/request";
import { call, sessionSignal } from "../api/session";
import type { Failure } from "../api/types";

export interface Challenge {
  /** The host's factor_needed. */
  need: Failure;
  /** Repeats the operation with a factor. It throws only what another factor could put right. */
  attempt: (options: Options) => Promise<void>;
  cancel: () => void;
}

/** What FactorDialog is asking for, if anything. */
export const challenge = sessionSignal<Challenge | undefined>(undefined);

/** Runs an operation, asking the owner for a factor if the host wants one. Giving up throws an AbortError. */
export async function authorize<Name extends Operation>(name: Name, input: Input<Name>): Promise<Result<Name>> {
  try {
    return await call(name, input);
  } catch (error) {
    const need = refused(error, "factor_needed");
    if (!need) throw error;
    return await ask(need, (options) => call(name, input, options));
  }
}

function ask<T>(need: Failure, repeat: (options: Options) => Promise<T>): Promise<T> {
  challenge.peek()?.cancel();
  return new Promise<T>((resolve, reject) => {
    async function attempt(options: Options) {
      try {
        resolve(await repeat(options));
      } catch (error) {
        const changed = refused(error, "factor_needed");
        if (changed) challenge.value = { need: changed, attempt, cancel };
        if (changed || refused(error, "factor_refused") || options.signal?.aborted) throw error;
        reject(error);
      }
      challenge.value = undefined;
    }
    function cancel() {
      challenge.value = undefined;
      reject(new DOMException("No factor was given", "AbortError"));
    }
    challenge.value = { need, attempt, cancel };
  });
}
