"use server";

import { revalidatePath } from "next/cache";
import { votes } from "./votes";

export async function vote(form: FormData) {
  const dish = form.get("dish") as string;
  const count = votes.get(dish);
  if (count !== undefined) {
    votes.set(dish, count + 1);
    revalidatePath("/");
  }
}
